#include "tools/mutation/mutant.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "tools/mutation/languages/changes.hpp"
#include "tools/mutation/languages/code_digest.hpp"

namespace tspec::mutation {
namespace {

constexpr std::size_t kIdDigits = 10;
constexpr std::size_t kKeyDigits = 16;

std::optional<Language> language_of_interpreter(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (!text.starts_with("#!")) return std::nullopt;
  const std::string line = replace_all(trim(text.substr(0, text.find('\n')).substr(2)), "\t", " ");
  for (std::string_view word : split(line, " ")) {
    word.remove_prefix(word.rfind('/') + 1);
    for (const Rules& rules : all_rules()) {
      if (matches_one_of(word, rules.interpreters)) return rules.language;
    }
  }
  return std::nullopt;
}

// From the last byte of each line with a marker comment to its first.
std::map<std::size_t, std::size_t> exempt_lines(const SourceFile& file, const ParseTree& tree) {
  std::vector<std::string_view> comments = tree.comments();
  for (const Node& node : tree.nodes()) {
    // The text of a macro includes a // comment.
    if (node.is("preproc_arg") && contains(node.text, "//"))
      comments.push_back(node.text.substr(node.text.find("//")));
  }
  std::map<std::size_t, std::size_t> lines;
  for (const std::string_view comment : comments) {
    const std::size_t marker =
        std::min(find_word(comment, "no-mutate"), find_word(comment, "no mutate"));
    if (marker == std::string_view::npos) continue;
    const std::string_view line = file.line_at(tree.offset_of(comment) + marker);
    lines[tree.offset_of(line) + line.size()] = tree.offset_of(line);
  }
  return lines;
}

// Past the #! line, and any line that names an encoding.
std::string inserted_at_top(std::string_view text, std::string_view line) {
  std::size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  while (text.substr(start).starts_with('#'))
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return std::string(text).insert(start, line);
}

// Rust has no portable way to run code at start-up.
std::string with_failing_functions(std::string_view text, const Rules& rules) {
  const ParseTree tree(text, rules.grammar());
  std::string result;
  std::size_t done = 0;
  for (const Node& node : tree.nodes()) {
    if (!node.is("function_item.body") || node.text.empty() || is_constant_function(*node.parent))
      continue;
    const std::size_t inside = tree.offset_of(node.text) + 1;
    result.append(text.substr(done, inside - done)).append(" if true { panic!(\"sabotage\") } ");
    done = inside;
  }
  return result.append(text.substr(done)) + (done == 0 ? "\ncompile_error!(\"sabotage\");\n" : "");
}

}  // namespace

std::string_view name_of(Language language) { return rules_of(language).name; }

std::optional<Language> language_of(std::string_view path, std::string_view text) {
  const std::string extension = std::filesystem::path(path).extension();
  for (const Rules& rules : all_rules()) {
    if (is_one_of(extension, rules.extensions)) return rules.language;
  }
  return language_of_interpreter(text);
}

std::string Mutant::mutated_text() const {
  // Later lines keep their numbers, which a program may print.
  const std::string_view after = span.file->text().substr(span.end);
  const std::string_view rest = trim(after.substr(0, after.find('\n')));
  const auto lost = std::ranges::count(span.text(), '\n') - std::ranges::count(replacement, '\n');
  const bool pads = lost > 0 && is_among(kind, {kStatement, kFunctionBody}) &&
                    (rest.empty() || rest.starts_with('#') || rest.starts_with("//"));
  return std::string(span.file->text())
      .replace(span.begin, span.end - span.begin, replacement + std::string(pads ? lost : 0, '\n'));
}

bool Mutant::is_structural() const {
  return is_among(kind, {kStatement, kCall, kFunctionBody, kReturnValue, kString});
}

Analysis analyse(const SourceFile& file, Language language) {
  const Rules& rules = rules_of(language);
  const ParseTree tree(file.text(), rules.grammar());
  Findings found = find_changes(tree, rules);
  const auto span_of = [&](std::string_view part) {
    const auto begin = static_cast<std::uint32_t>(tree.offset_of(part));
    return Span{&file, begin, static_cast<std::uint32_t>(begin + part.size())};
  };
  const auto identity = [&](const Change& change) {
    return std::tuple(tree.offset_of(change.original), change.kind,
                      std::string_view(change.replacement), change.original.size());
  };
  std::ranges::sort(found.changes, {}, identity);
  const auto repeated = std::ranges::unique(found.changes, {}, identity);
  found.changes.erase(repeated.begin(), repeated.end());

  Analysis analysis{.digest = code_digest(tree, rules)};
  const auto exempt = exempt_lines(file, tree);
  const auto is_exempt = [&](const Span& span) {
    const auto line = exempt.lower_bound(span.begin);
    return line != exempt.end() && line->second <= span.begin;
  };
  std::size_t line_end = 0;
  for (const Span& token : mapped(found.unparsed, span_of)) {
    if (token.begin < line_end || is_exempt(token)) continue;
    analysis.unparsed.push_back(token);
    line_end = file.text().find('\n', token.begin);
  }
  const Digest of_text = Digest().add(file.name()).add(file.text());
  for (std::size_t i = 0; i < found.changes.size(); ++i) {
    Change& change = found.changes[i];
    Mutant mutant{.span = span_of(change.original),
                  .replacement = std::move(change.replacement),
                  .kind = change.kind};
    if (is_exempt(mutant.span)) continue;
    Digest id = Digest(of_text).add(std::to_string(mutant.span.begin)).add(mutant.replacement);
    // Results of format 1 name the other mutants by their ids.
    if (mutant.is_structural()) id.add(mutant.kind).add(std::to_string(mutant.span.end));
    mutant.id = id.hex().substr(0, kIdDigits);
    mutant.key = Digest()
                     .add(analysis.digest.code)
                     .add(std::to_string(i))
                     .add(mutant.kind)
                     .hex()
                     .substr(0, kKeyDigits);
    analysis.mutants.push_back(std::move(mutant));
  }
  return analysis;
}

bool is_interpreted(Language language) {
  return language == Language::Shell || language == Language::Python ||
         language == Language::JavaScript;
}

std::string sabotaged(std::string_view text, Language language) {
  const Rules& rules = rules_of(language);
  if (rules.sabotage.empty()) return with_failing_functions(text, rules);
  // A definition starts on a line of its own, and a statement runs first.
  return rules.sabotage.starts_with('\n') ? std::string(text).append(rules.sabotage)
                                          : inserted_at_top(text, rules.sabotage);
}

std::string with_counted_starts(std::string_view script, const std::string& path) {
  return inserted_at_top(script, "echo >>\"" + path + "\"; ");
}

std::string with_idle_code(std::string_view text, Language language) {
  return std::string(text).append("\n\n\n\n\n").append(rules_of(language).idle_code).append("\n");
}

std::string with_start_up_function(std::string_view text, Language language) {
  return std::string(text).append("\n\n").append(rules_of(language).start_up).append("\n");
}

std::string without_warnings(std::string_view text, Language language) {
  const std::size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  if (language == Language::Rust && !text.substr(start).starts_with("#!/"))
    return std::string(text).insert(start, "#![allow(warnings)] ");
  if (language != Language::C && language != Language::Cpp) return std::string(text);
  // The first two let each compiler pass over the names that only the other knows.
  constexpr std::string_view kWarnings =
      "pragmas unknown-warning-option parentheses unused-parameter unused-variable "
      "unused-function unused-but-set-variable unused-but-set-parameter unused-value sign-compare "
      "sign-conversion conversion type-limits tautological-compare int-in-bool-context "
      "uninitialized maybe-uninitialized array-bounds div-by-zero format format-extra-args "
      "unreachable-code";
  std::string pragmas;
  for (const std::string_view name : split(kWarnings, " "))
    pragmas += filled("#pragma GCC diagnostic ignored \"-W@\"\n", name);
  return std::string(text).insert(start, pragmas + "#line 1\n");
}

std::string without_type_checks(std::string_view text) {
  return inserted_at_top(text, kNoTypeChecks);
}

}  // namespace tspec::mutation
