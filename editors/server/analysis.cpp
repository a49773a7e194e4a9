#include "editors/server/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "grammar/words.hpp"

namespace tspec::lsp {
namespace {

// The ids of a declaration, with a stand-in for what only evaluation could tell. Equal texts mean
// equal ids.
std::vector<std::pair<std::string, Span>> outlined_ids(const Declaration& declaration) {
  std::string id = declaration.procedure->name;
  const Dimension* table = nullptr;
  for (const Dimension* dimension : declaration.dimensions) {
    if (dimension->directive->is(Keyword::TABLE)) {
      table = dimension;
    } else {
      id += "\n" + dimension->directive->span.location();
    }
  }
  if (!table) return {{id, declaration.procedure->span}};
  return mapped(table->rows, [&](auto& row) { return std::pair(id + "\n" + row.label, row.span); });
}

// A run finds these while it expands the tests, which takes evaluation.
void report_duplicates(const Program& program, Diagnostics& diagnostics) {
  std::map<std::string, Span> seen;
  for (const Declaration& declaration : program.declarations) {
    if (declaration.allows_duplicates || !declaration.exclusions.empty()) continue;
    for (auto& [id, span] : outlined_ids(declaration)) {
      const auto [first, is_new] = seen.emplace(std::move(id), span);
      if (is_new) continue;
      diagnostics.add({Code::DuplicateName, span, "two tests have the same id",
                       "make them differ, or write `ALLOW duplicate-name`", first->second,
                       "the other one"});
    }
  }
}

bool leads_to(const Unit& unit, const SourceFile* file, std::set<const Unit*>& seen) {
  return unit.source.get() == file ||
         (seen.insert(&unit).second && std::ranges::any_of(unit.uses, [&](const Unit* module) {
            return leads_to(*module, file, seen);
          }));
}

// The USE that brings the file in, or else the first line.
Span way_to(const Unit& unit, const SourceFile* file) {
  std::set<const Unit*> seen;
  for (const Directive* directive : unit.outside.directives) {
    const Unit* module = directive->is(Keyword::USE) ? module_of(unit, *directive) : nullptr;
    if (module && leads_to(*module, file, seen)) return directive->span;
  }
  const std::string_view line = unit.source->line_at(0);
  const auto begin = static_cast<std::uint32_t>(line.data() - unit.source->text().data());
  return {unit.source.get(), begin, static_cast<std::uint32_t>(begin + line.size())};
}

std::vector<Diagnostic> as_seen_from(const Unit& unit, std::vector<Diagnostic> all) {
  std::vector<Diagnostic> problems;
  std::set<const SourceFile*> reported;
  for (Diagnostic& diagnostic : all) {
    const Span span = diagnostic.span;
    if (span.file == unit.source.get()) {
      problems.push_back(std::move(diagnostic));
    } else if (describe(diagnostic.code).severity == Severity::Error &&
               reported.insert(span.file).second) {
      const std::string place = span.file ? span.location() + ": " : "";
      problems.push_back({diagnostic.code, way_to(unit, span.file),
                          fmt::format("{}{}\n{}", place, diagnostic.message, diagnostic.fix), "",
                          span, "the error is here"});
    }
  }
  return problems;
}

// What the last pair of backticks holds.
std::string_view last_quoted(std::string_view text) {
  const auto parts = split(text, "`");
  return parts.size() < 3 ? "" : parts[parts.size() - 2];
}

std::optional<Span> as_word(Span span, std::size_t at, std::size_t size) {
  const std::string_view text = span.text();
  if ((at > 0 && is_name_letter(text[at - 1])) ||
      (at + size < text.size() && is_name_letter(text[at + size])))
    return std::nullopt;
  const auto begin = static_cast<std::uint32_t>(span.begin + at);
  return Span{span.file, begin, static_cast<std::uint32_t>(begin + size)};
}

// In a filter `:` separates, `*` is any text and a leading `-` excludes; `?` is any one character.
std::string as_pattern(std::string id) {
  std::ranges::replace_if(id, [](char c) { return c == ':' || c == '*'; }, '?');
  if (id.starts_with('-')) id[0] = '?';
  return id;
}

}  // namespace

Analysis analyse_suite(const CheckRequest& request, const Disk& disk) {
  Diagnostics diagnostics;
  Analysis analysis{check(request, disk, diagnostics)};
  report_duplicates(*analysis.program, diagnostics);
  const std::filesystem::path identity = disk.identity(request.suites[0]);
  for (const Unit& unit : analysis.program->units) {
    if (unit.kind != UnitKind::Standard && disk.identity(unit.path) == identity)
      analysis.unit = &unit;
  }
  analysis.problems = diagnostics.sorted();
  if (analysis.unit) analysis.problems = as_seen_from(*analysis.unit, std::move(analysis.problems));
  return analysis;
}

const Unit* module_of(const Unit& unit, const Directive& use) {
  const auto words = split_words(use.text.value());
  if (!words || words->size() != 1) return nullptr;
  const std::string& name = words->front().text;
  const std::filesystem::path path = (std::filesystem::path(unit.folder) / name).lexically_normal();
  const auto found = std::ranges::find_if(unit.uses, [&](const Unit* module) {
    std::error_code missing;
    if (module->kind == UnitKind::Standard)
      return std::filesystem::path(module->source->name()).stem() == name;
    return module->path == path || std::filesystem::equivalent(module->path, path, missing);
  });
  return found == unit.uses.end() ? nullptr : *found;
}

std::optional<Replacement> quick_fix(const Diagnostic& diagnostic) {
  if (!diagnostic.span.file || !diagnostic.fix.starts_with("did you mean `")) return std::nullopt;
  const std::string meant(last_quoted(diagnostic.fix));
  if (diagnostic.code == Code::UnknownDirective)
    return Replacement{diagnostic.span, meant + (diagnostic.span.text().ends_with('=') ? "=" : "")};
  // The span may be a whole list of words, or a name with its fields.
  const std::optional<Span> typed = last_word(diagnostic.span, last_quoted(diagnostic.message));
  if (!typed) return std::nullopt;
  return Replacement{*typed, meant};
}

std::vector<Runnable> runnables(const Analysis& analysis) {
  std::vector<Runnable> found;
  std::map<std::string, int> counts;
  if (!analysis.unit) return found;
  for (const Declaration& declaration : analysis.program->declarations) {
    const Procedure& test = *declaration.procedure;
    std::string id = fmt::format("{}.{}", test.suite, test.name);
    const bool has_rows = !declaration.dimensions.empty();
    if (!has_rows && ++counts[id] > 1) id += fmt::format(" #{}", counts[id]);
    if (test.span.file == analysis.unit->source.get())
      found.push_back({test.span, id, as_pattern(id) + (has_rows ? "[*" : "")});
  }
  return found;
}

std::optional<Span> first_word(Span span, std::string_view word) {
  for (auto at = span.text().find(word); at != std::string_view::npos;
       at = span.text().find(word, at + 1)) {
    if (const auto found = as_word(span, at, word.size())) return found;
  }
  return std::nullopt;
}

std::optional<Span> last_word(Span span, std::string_view word) {
  std::optional<Span> last;
  if (word.empty()) return last;
  while (const auto next = first_word(span, word)) {
    last = next;
    span.begin = next->end;
  }
  return last;
}

}  // namespace tspec::lsp
