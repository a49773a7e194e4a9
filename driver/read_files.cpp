#include "driver/read_files.hpp"

#include <unistd.h>

#include <fstream>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "driver/program_files.hpp"
#include "runtime/attempt/variables.hpp"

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

std::string portable_digest(const fs::path& path, const std::string& root) {
  std::error_code gone;
  if (fs::is_directory(path, gone))
    return Digest().add(without_root(fs::read_symlink(path, gone).native(), root, "")).hex();
  // Each job may compile for itself.
  if (access(path.c_str(), X_OK) == 0 && is_machine_code(path)) return "program";
  const std::uintmax_t size = fs::file_size(path, gone);
  return size > kLargestHashed ? digest_of_samples(path, size) : digest_of_program(path, root);
}

}  // namespace

ReadFiles::ReadFiles(std::string root, const UntrackedFiles& untracked,
                     std::vector<std::string> may_differ, const NamedInputs& named)
    : root_(std::move(root)), top_(untracked.top), may_differ_(std::move(may_differ)) {
  std::error_code gone;
  std::map<fs::path, fs::path> real_folders;
  for (const auto* paths : {&untracked.data, &untracked.programs}) {
    for (const fs::path& path : *paths) {
      const std::string name = visible(path.lexically_relative(top_).native());
      const auto [folder, is_new] = real_folders.try_emplace(path.parent_path());
      if (is_new) folder->second = fs::canonical(folder->first, gone);
      const bool is_link = fs::is_symlink(path, gone);
      const fs::path real = is_link ? fs::canonical(path, gone) : folder->second / path.filename();
      files_[name] = {path, fs::last_write_time(path, gone), named.contains(real)};
      if (!is_link) continue;
      // What is opened through a link is reported under the name of its target.
      links_.emplace(real.lexically_relative(top_), name);
      if (!lies_in(real, top_) && !fs::is_directory(real, gone) && access(real.c_str(), X_OK) != 0)
        folders_behind_links_.push_back(real.parent_path().lexically_relative(top_));
    }
  }
}

void ReadFiles::start(bool has_cache) {
  for (auto& [name, file] : files_) {
    file.was_read = false;
    if (has_cache && file.is_named) note(name, file, false);
  }
}

void ReadFiles::note(const std::string& name, File& file, bool is_building) {
  if (file.was_read || (is_building && !file.is_named && !is_source(file.path))) return;
  file.was_read = true;
  news_[name] = version_of(name);
}

void ReadFiles::note(const std::string& opened, bool is_building) {
  if (const auto file = files_.find(visible(opened)); file != files_.end())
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
  constexpr std::size_t kKeptDigits = 16;
  const auto found = files_.find(name);
  std::error_code gone;
  const bool was_written = found == files_.end() ? fs::exists(top_ / name, gone)
                                                 : fs::last_write_time(found->second.path, gone) !=
                                                       found->second.modified;
  if (was_written || std::ranges::any_of(may_differ_, [&](const std::string& pattern) {
        return matches_variable(pattern, name) ||
               matches_variable(pattern, fs::path(name).filename().native());
      }))
    return std::string(queue::kExcused);
  if (found == files_.end()) return "absent";
  File& file = found->second;
  if (file.digest.empty()) file.digest = portable_digest(file.path, root_).substr(0, kKeptDigits);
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
