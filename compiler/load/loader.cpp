#include "compiler/load/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "base/strings.hpp"
#include "grammar/words.hpp"
#include "stdlib/modules.hpp"

namespace tspec {

Loader::Loader(const Disk& disk, std::filesystem::path shown_from, std::deque<Unit>& units,
               Diagnostics& diagnostics)
    : disk_(disk), shown_from_(std::move(shown_from)), units_(units), diagnostics_(diagnostics) {}

const Unit* Loader::load_file(const std::filesystem::path& path, UnitKind kind, Span wanted_at) {
  const std::string key = disk_.identity(path);
  if (loaded_.contains(key)) return known(key, wanted_at);
  const std::filesystem::path relative = path.lexically_relative(shown_from_);
  const std::string name =
      relative.empty() || relative.native().starts_with("../..") ? path : relative;
  if (loading_.size() > kMaxNesting) {
    diagnostics_.add({Code::LimitExceeded, wanted_at,
                      fmt::format("modules are nested more than {} deep", kMaxNesting),
                      "USE them side by side"});
    return nullptr;
  }
  try {
    return add(key, {kind, path, path.parent_path(),
                     std::make_unique<SourceFile>(name, disk_.read(path))});
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_too_large) {
      diagnostics_.add({Code::FileTooLarge, wanted_at, fmt::format("{} is over 64 MB", name),
                        "split it, or move expected output into files"});
    } else {
      diagnostics_.add({Code::UnreadableFile, wanted_at, error.what(),
                        "check the path; that of a USE starts at its own file's folder"});
    }
    return nullptr;
  }
}

const Unit* Loader::load_module(std::string_view name, const std::filesystem::path& folder,
                                Span wanted_at) {
  if (!contains(name, "/") && !name.ends_with(".tspec")) return load_standard(name, wanted_at);
  // Behind a link to a folder, .. is the parent of the link's target.
  const std::filesystem::path start = contains(name, "../") ? disk_.identity(folder) : folder;
  return load_file((start / name).lexically_normal(), UnitKind::Suite, wanted_at);
}

const Unit* Loader::load_standard(std::string_view name, Span wanted_at) {
  const std::string key = fmt::format("<stdlib>/{}.tspec", name);
  if (loaded_.contains(key)) return known(key, wanted_at);
  std::vector<std::string_view> names;
  for (const StandardModule& module : standard_modules()) {
    if (module.name == name) {
      return add(key, {.kind = UnitKind::Standard,
                       .source = std::make_unique<SourceFile>(key, std::string(module.text))});
    }
    names.push_back(module.name);
  }
  diagnostics_.add(
      {Code::UnknownModule, wanted_at, fmt::format("the standard library has no module `{}`", name),
       did_you_mean(name, names,
                    fmt::format("name a module of your own by its path: \"./{}.tspec\"", name))});
  return nullptr;
}

const Unit* Loader::known(const std::string& key, Span wanted_at) {
  const Unit* unit = loaded_.at(key);
  auto link = std::ranges::find(loading_, unit);
  if (link == loading_.end()) return unit;
  std::string chain;
  for (; link != loading_.end(); ++link) chain += (*link)->source->name() + " -> ";
  diagnostics_.add({Code::Cycle, wanted_at,
                    fmt::format("modules USE each other: {}{}", chain, unit->source->name()),
                    "move what they share into a module of its own"});
  return nullptr;
}

const Unit* Loader::add(const std::string& key, Unit fresh) {
  Unit& unit = units_.emplace_back(std::move(fresh));
  loaded_[key] = &unit;
  if (const auto format = document_format(*unit.source)) {
    read_document(unit, *format, diagnostics_);
    return &unit;
  }
  unit.tree = parse(*unit.source, diagnostics_);
  sort_blocks(unit, diagnostics_);

  loading_.push_back(&unit);
  for (const Directive* directive : unit.outside.directives) {
    if (!directive->is(Keyword::USE)) continue;
    const Span span = directive->text.span();
    const auto words = split_words(directive->text.value());
    if (!words || words->size() != 1) {
      diagnostics_.add({Code::BadArgument, span, "`USE` takes one name or quoted path",
                        directive->spec->advice()});
    } else if (const Unit* module = load_module(words->front().text, unit.folder, span)) {
      unit.uses.push_back(module);
    }
  }
  loading_.pop_back();
  return &unit;
}

}  // namespace tspec
