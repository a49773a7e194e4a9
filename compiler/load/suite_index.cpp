#include "compiler/load/suite_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "base/strings.hpp"

namespace tspec {

SuiteIndex::SuiteIndex(Context& context, std::vector<const Unit*> selected)
    : context_(context), known_(std::move(selected)) {
  for (const auto& path : context.request.all_suites) {
    if (path.extension() != ".md") listed_[path.stem()].insert(path);
  }
  for (const Unit* unit : known_) add_names(*unit);
}

void SuiteIndex::add_names(const Unit& unit) {
  listed_.try_emplace(unit.path.stem());
  for (const std::string& name : std::set{name_of(unit), path_name(unit.path)})
    by_name_.emplace(name, &unit);
}

std::string SuiteIndex::path_name(const std::filesystem::path& path) const {
  std::filesystem::path relative = path.lexically_relative(context_.request.root);
  if (relative.extension() == ".tspec") relative.replace_extension();
  return relative;
}

std::string SuiteIndex::name_of(const Unit& unit) const {
  if (!unit.given_name().empty()) return std::string(unit.given_name());
  // Its test is named after the extension, so that the id is the path.
  if (unit.document) return path_name(std::filesystem::path(unit.path).replace_extension(".tspec"));
  // The selected suites do not count, or a name would depend on the paths given.
  const auto namesakes = listed_.find(unit.path.stem());
  const bool is_shared =
      namesakes != listed_.end() && namesakes->second.size() > namesakes->second.count(unit.path);
  return is_shared ? path_name(unit.path) : unit.path.stem().string();
}

std::vector<const Unit*> SuiteIndex::lineage(const Unit& unit) {
  std::vector<const Unit*> chain = {&unit};
  while (const Directive* extends = chain.back()->defaults.find(Keyword::EXTENDS)) {
    const Unit* base = find_base(*extends, *chain.back());
    if (!base) break;
    if (std::ranges::count(chain, base) > 0 || chain.size() > kMaxNesting) {
      context_.report(chain.size() > kMaxNesting ? Code::LimitExceeded : Code::Cycle,
                      extends->text.span(), "this chain of EXTENDS does not end",
                      "let the suites extend one ABSTRACT suite");
      break;
    }
    chain.push_back(base);
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<const Unit*> SuiteIndex::named(const std::string& name, const Unit& heir) const {
  std::vector<const Unit*> found;
  for (auto [entry, end] = by_name_.equal_range(name); entry != end; ++entry) {
    if (entry->second != &heir) found.push_back(entry->second);
  }
  return found;
}

bool SuiteIndex::could_be_named(const std::filesystem::path& path, const std::string& name) const {
  if (path.stem() == name || path_name(path) == name) return true;
  try {
    const std::string text = context_.disk.read(path);
    return std::ranges::any_of(split(text, "\n"), [&](std::string_view line) {
      if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
      return line.starts_with("SUITE") && trim(line.substr(5)) == name;
    });
  } catch (const std::system_error&) {
    return false;
  }
}

bool SuiteIndex::has_suite(const std::string& name) const {
  if (std::ranges::any_of(known_, [&](const Unit* unit) { return name_of(*unit) == name; }))
    return true;
  return context_.request.neighbours &&
         std::ranges::any_of(context_.request.neighbours(), [&](const auto& path) {
           return std::ranges::count(known_, path, &Unit::path) == 0 && could_be_named(path, name);
         });
}

// Only files that could be the one are parsed, so that mistakes in the others stay their own.
void SuiteIndex::load_neighbours(const std::string& name) {
  if (!context_.request.neighbours) return;
  for (const auto& path : context_.request.neighbours()) {
    if (std::ranges::count(known_, path, &Unit::path) > 0 || !could_be_named(path, name)) continue;
    const Unit* unit = context_.loader.load_file(path, UnitKind::Suite);
    if (!unit || std::ranges::count(known_, unit) > 0) continue;
    known_.push_back(unit);
    add_names(*unit);
  }
}

const Unit* SuiteIndex::find_base(const Directive& extends, const Unit& heir) {
  const std::string& name = extends.text.value();
  const Span span = extends.text.span();
  if (named(name, heir).empty()) load_neighbours(name);
  const std::vector<const Unit*> found = named(name, heir);
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    context_.report(Code::AmbiguousName, span,
                    fmt::format("both {} and {} are named `{}`", found[0]->source->name(),
                                found[1]->source->name(), name),
                    fmt::format("write the path from the root: `{}`", path_name(found[0]->path)));
    return nullptr;
  }
  std::vector<std::string_view> stems;
  stems.reserve(listed_.size());
  for (const auto& entry : listed_) {
    if (entry.first != name) stems.push_back(entry.first);
  }
  context_.report(Code::UnknownName, span, fmt::format("there is no other suite `{}`", name),
                  did_you_mean(name, stems, "name a suite of this project, without .tspec"));
  return nullptr;
}

}  // namespace tspec
