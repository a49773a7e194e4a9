#include "editors/server/locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "editors/server/positions.hpp"
#include "stdlib/modules.hpp"

namespace tspec::lsp {
namespace {

namespace fs = std::filesystem;

// The text is part of the name, so that two versions of tspec do not share a file.
fs::path name_of_copy(std::string_view file_name, std::string_view text) {
  return fmt::format("stdlib/{:016x}/{}", std::hash<std::string_view>()(text), file_name);
}

std::optional<fs::path> copy_of(const SourceFile& module) {
  const std::optional<fs::path> cache = user_cache_folder();
  if (!cache) return std::nullopt;
  fs::path path = *cache / name_of_copy(fs::path(module.name()).filename().native(), module.text());
  try {
    if (fs::exists(path) && read_file(path, kMaxFileBytes) == module.text()) return path;
    replace_file(path, module.text());
    fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
    return path;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Locator::File> Locator::open(const SourceFile* source) const {
  const auto unit =
      std::ranges::find(program_.units, source, [](const Unit& each) { return each.source.get(); });
  if (unit == program_.units.end()) return std::nullopt;
  const std::optional<fs::path> path =
      unit->kind == UnitKind::Standard ? copy_of(*source) : unit->path;
  if (!path) return std::nullopt;
  const std::string_view text = source->text();
  if (const Document* document = documents_.find_file(*path))
    return File{document->uri, {text, encoding_}};
  // An editor that opens the file takes its byte order mark off.
  const std::size_t hidden = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return File{uri_of(*path), {text, encoding_, hidden}};
}

std::optional<Location> Locator::locate(Span span) {
  const auto [entry, is_new] = files_.try_emplace(span.file);
  if (is_new) entry->second = open(span.file);
  if (!entry->second) return std::nullopt;
  return Location{entry->second->uri, entry->second->positions.range(span.begin, span.end)};
}

bool is_standard_copy(const fs::path& path) {
  return std::ranges::any_of(standard_modules(), [&](const StandardModule& module) {
    return path.stem() == module.name &&
           path.native().ends_with(name_of_copy(path.filename().native(), module.text).native());
  });
}

}  // namespace tspec::lsp
