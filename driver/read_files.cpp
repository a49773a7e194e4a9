#include "driver/read_files.hpp"

#include <unistd.h>

#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "driver/program_files.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/regex/regex.hpp"
#include "tools/merging/merge.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Use = queue::FileVersion::Use;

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

bool is_real_folder(const fs::path& path) {
  std::error_code gone;
  return fs::is_directory(fs::symlink_status(path, gone));
}

}  // namespace

ReadFiles::ReadFiles(const UntrackedFiles& untracked, std::vector<std::string> may_differ,
                     std::set<fs::path> inputs_of_passes)
    : top_(untracked.top),
      root_(untracked.root),
      may_differ_(std::move(may_differ)),
      inputs_of_passes_(std::move(inputs_of_passes)) {
  std::error_code gone;
  for (const fs::path& path : untracked.sought) {
    if (!is_allowed_to_differ(name_of(path))) sought_.insert(name_of(path));
  }
  for (const fs::path& path : untracked.folders) {
    if (path != top_) files_[name_of(path)] = {path, fs::last_write_time(path, gone), true};
  }
  for (const auto* paths : {&untracked.data, &untracked.programs}) {
    for (const fs::path& path : *paths) {
      const std::string name = name_of(path);
      files_[name] = {path, fs::last_write_time(path, gone)};
      if (is_cmake_cache(path)) files_[name].digest = digest_of(path);
      if (!fs::is_symlink(path, gone)) continue;
      const fs::path real = fs::canonical(path, gone);
      // What is opened through a link is reported under the name of its target.
      links_.emplace(real.lexically_relative(top_), name);
      if (!lies_in(real, top_) && !fs::is_directory(real, gone) && access(real.c_str(), X_OK) != 0)
        folders_behind_links_.push_back(real.parent_path().lexically_relative(top_));
    }
  }
}

std::string ReadFiles::name_of(const fs::path& path) const {
  return visible(path.lexically_relative(top_).native());
}

std::string ReadFiles::digest_of_sought() const {
  return digest_of_ids({sought_.begin(), sought_.end()});
}

void ReadFiles::announce(const std::string& name) {
  news_[name] = version_of(name);
  announced_.insert(name);
}

void ReadFiles::start() {
  announced_.clear();
  for (const std::string& name : sought_) announce(std::string(queue::kPresenceOf) + name);
  for (auto& [name, file] : files_) file.was_read = false;
  for (const fs::path& path : inputs_of_passes_) note(path.lexically_relative(top_), false);
}

// These hold times, or are caches whose contents vary with a machine's past.
bool ReadFiles::is_record_of_build(const std::string& name) const {
  static const Regex record(
      R"((?:^|/)(?:\.ninja_(?:deps|log)$|\.gradle/|_cacache/|meson-private/|_remote\.repositories$)"
      R"(|[\da-f]{64}-[ad]$|trim\.txt$|compiler_depend\.)|\.(?:gch|pch|tsbuildinfo)$)");
  if (record.search(name)) return true;
  // Cargo, ccache and others mark their folders so.
  for (fs::path folder = name; !folder.empty();) {
    folder = folder.parent_path();
    if (files_.contains(folder / "CACHEDIR.TAG")) return true;
  }
  return false;
}

void ReadFiles::note(const std::string& name, File& file, bool is_building) {
  if (file.was_read || (is_building && (file.is_folder || is_record_of_build(name)))) return;
  // Logs and reports come and go there.
  if (file.is_folder && lies_in(root_, file.path)) return;
  file.was_read = true;
  if (is_cmake_cache(name) || !was_written(name)) announce(name);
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

bool ReadFiles::is_allowed_to_differ(const std::string& name) const {
  return std::ranges::any_of(may_differ_, [&](const std::string& pattern) {
    return matches_variable(pattern, name) ||
           matches_variable(pattern, fs::path(name).filename().native());
  });
}

bool ReadFiles::was_written(const std::string& name) const {
  const auto found = files_.find(name);
  std::error_code gone;
  if (found == files_.end()) return fs::exists(top_ / name, gone);
  return fs::last_write_time(found->second.path, gone) != found->second.modified || gone;
}

// The same in any checkout.
std::string ReadFiles::digest_of(const fs::path& path) const {
  constexpr std::size_t kDigits = 16;
  std::error_code gone;
  std::string text;
  if (is_cmake_cache(path)) {
    text = digest_of_options(path, top_);
  } else if (is_real_folder(path)) {
    std::vector<std::string> names;
    for (fs::directory_iterator entry(path, gone); entry != end(entry); entry.increment(gone)) {
      const std::string name = name_of(entry->path());
      if (!is_left_unlisted(*entry) && !is_allowed_to_differ(name)) names.push_back(name);
    }
    text = digest_of_ids(std::move(names));
  } else if (fs::is_directory(path, gone)) {
    text = without_root(fs::read_symlink(path, gone).native(), top_.native(), "");
  } else if (!is_readable_file(path)) {
    return std::string(kAbsent);
  } else if (const std::uintmax_t size = fs::file_size(path, gone); size > kLargestHashed) {
    text = digest_of_samples(path, size);
  } else {
    text = without_root(read_or_empty(path, kLargestHashed), top_.native(), "{{ROOT}}");
  }
  return Digest().add(text).hex().substr(0, kDigits);
}

queue::FileVersion ReadFiles::presence_of(const std::string& name) const {
  if (is_allowed_to_differ(name) || was_written(name)) return {Use::Excused};
  return {sought_.contains(name) ? Use::Read : Use::None,
          std::string(files_.contains(name) ? "present" : kAbsent)};
}

queue::FileVersion ReadFiles::version_of(const std::string& name) {
  if (name.starts_with(queue::kPresenceOf))
    return presence_of(name.substr(queue::kPresenceOf.size()));
  if (is_allowed_to_differ(name)) return {Use::Excused};
  const auto found = files_.find(name);
  const bool is_known = found != files_.end();
  if (was_written(name) && !(is_known && is_cmake_cache(name))) {
    const fs::path path = is_known ? found->second.path : top_ / name;
    // What is in a folder that tests write to depends on which of them the job got.
    if (is_real_folder(path)) return {Use::Excused};
    return {Use::Written, digest_of(path)};
  }
  if (!is_known) return {Use::None, std::string(kAbsent)};
  File& file = found->second;
  if (file.digest.empty()) file.digest = digest_of(file.path);
  return {file.was_read ? Use::Read : Use::None, file.digest};
}

queue::FileVersions ReadFiles::versions_of(const std::vector<std::string>& others) {
  queue::FileVersions versions;
  for (const std::string& name : announced_) versions[name] = version_of(name);
  for (const std::string& name : others) {
    if (!versions.contains(name)) versions[name] = version_of(name);
  }
  return versions;
}

}  // namespace tspec
