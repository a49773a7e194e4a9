#include "driver/read_files.hpp"

#include <unistd.h>

#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Unlike a time, this is the same on another machine.
std::string digest_of_samples(const fs::path& path, std::uintmax_t size) {
  constexpr std::uintmax_t kSamples = 256;
  std::string sample(std::size_t{1} << 16, '\0');
  Digest digest;
  std::ifstream file(path);
  for (std::uintmax_t i = 0; i <= kSamples; ++i) {
    file.seekg(static_cast<std::streamoff>((size - sample.size()) * i / kSamples));
    file.read(sample.data(), std::ssize(sample));
    digest.add(sample);
  }
  return digest.add(std::to_string(size)).hex();
}

// Python opens a/__pycache__/b.cpython-311.pyc in place of a/b.py.
std::string source_of(const fs::path& opened) {
  if (opened.parent_path().filename() != "__pycache__") return opened;
  const std::string name = opened.filename();
  return opened.parent_path().replace_filename(name.substr(0, name.find('.')) + ".py");
}

// CMake rewrites its cache, but keeps the options in it.
std::string digest_of_options(const fs::path& cache, const std::string& top) {
  static const Regex option(R"(^(\w+)(?<!_COMPILER):(?:BOOL|STRING|UNINITIALIZED)=(.+))");
  const std::string text = without_root(read_or_empty(cache, kLargestHashed), top, "{{ROOT}}");
  Digest digest;
  option.for_each_match(text, [&](const RegexMatch& match) {
    digest.add(match.groups[1]->in(text)).add(match.groups[2]->in(text));
  });
  return digest.hex();
}

bool is_cmake_cache(const fs::path& path) { return path.filename() == "CMakeCache.txt"; }

std::string portable_digest(const fs::path& path, const std::string& top) {
  constexpr std::size_t kDigits = 16;
  const auto digest_of = [](std::string_view text) {
    return Digest().add(text).hex().substr(0, kDigits);
  };
  std::error_code gone;
  if (fs::is_directory(path, gone))
    return digest_of(without_root(fs::read_symlink(path, gone).native(), top, ""));
  const std::uintmax_t size = fs::file_size(path, gone);
  return digest_of(size > kLargestHashed
                       ? digest_of_samples(path, size)
                       : without_root(read_or_empty(path, kLargestHashed), top, "{{ROOT}}"));
}

}  // namespace

ReadFiles::ReadFiles(const UntrackedFiles& untracked, std::vector<std::string> may_differ,
                     std::set<fs::path> inputs_of_passes)
    : top_(untracked.top),
      may_differ_(std::move(may_differ)),
      inputs_of_passes_(std::move(inputs_of_passes)) {
  std::error_code gone;
  for (const auto* paths : {&untracked.data, &untracked.programs}) {
    for (const fs::path& path : *paths) {
      const std::string name = visible(path.lexically_relative(top_).native());
      files_[name] = {path, fs::last_write_time(path, gone)};
      if (is_cmake_cache(path)) files_[name].digest = digest_of_options(path, top_);
      if (!fs::is_symlink(path, gone)) continue;
      const fs::path real = fs::canonical(path, gone);
      // What is opened through a link is reported under the name of its target.
      links_.emplace(real.lexically_relative(top_), name);
      if (!lies_in(real, top_) && !fs::is_directory(real, gone) && access(real.c_str(), X_OK) != 0)
        folders_behind_links_.push_back(real.parent_path().lexically_relative(top_));
    }
  }
}

void ReadFiles::start() {
  for (auto& [name, file] : files_) file.was_read = false;
  for (const fs::path& path : inputs_of_passes_) note(path.lexically_relative(top_), false);
}

// These hold times, or are caches whose contents vary with a machine's past.
bool ReadFiles::is_record_of_build(const std::string& name) const {
  static const Regex record(
      R"((?:^|/)(?:\.ninja_(?:deps|log)$|\.gradle/|_cacache/|meson-private/|_remote\.repositories$)"
      R"(|[\da-f]{64}-[ad]$|trim\.txt$)|\.(?:gch|pch|tsbuildinfo)$)");
  if (record.search(name)) return true;
  // Cargo, ccache and others mark their folders so.
  for (fs::path folder = name; !folder.empty();) {
    folder = folder.parent_path();
    if (files_.contains(folder / "CACHEDIR.TAG")) return true;
  }
  return false;
}

void ReadFiles::note(const std::string& name, File& file, bool is_building) {
  if (file.was_read || (is_building && is_record_of_build(name))) return;
  file.was_read = true;
  news_[name] = version_of(name);
}

void ReadFiles::note(const std::string& opened, bool is_building) {
  if (const auto file = files_.find(visible(source_of(opened))); file != files_.end())
    note(file->first, file->second, is_building);
  for (fs::path path = opened; !links_.empty() && !path.empty(); path = path.parent_path()) {
    for (auto [link, end] = links_.equal_range(path); link != end; ++link)
      note(link->second, files_.at(link->second), is_building);
  }
}

void ReadFiles::note_all(bool is_building) {
  for (auto& [name, file] : files_) note(name, file, is_building);
}

std::string ReadFiles::version_of(const std::string& name) {
  const auto found = files_.find(name);
  std::error_code gone;
  const bool was_written =
      found == files_.end()
          ? fs::exists(top_ / name, gone)
          : !is_cmake_cache(name) &&
                fs::last_write_time(found->second.path, gone) != found->second.modified;
  if (was_written || std::ranges::any_of(may_differ_, [&](const std::string& pattern) {
        return matches_variable(pattern, name) ||
               matches_variable(pattern, fs::path(name).filename().native());
      }))
    return std::string(queue::kExcused);
  if (found == files_.end()) return std::string(kAbsent);
  File& file = found->second;
  if (file.digest.empty()) file.digest = portable_digest(file.path, top_);
  return file.digest;
}

queue::DataDigests ReadFiles::versions_of(const queue::DataDigests& others) {
  queue::DataDigests versions;
  for (const auto& [name, file] : files_) {
    if (file.was_read) versions[name] = version_of(name);
  }
  for (const auto& [name, digest] : others) {
    if (digest != queue::kExcused && !versions.contains(name)) versions[name] = version_of(name);
  }
  return versions;
}

}  // namespace tspec
