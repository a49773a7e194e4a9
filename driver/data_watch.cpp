#include "driver/data_watch.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/linux/system.hpp"
#include "base/visible.hpp"
#include "driver/program_files.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// To read more could take longer than a lease.
constexpr std::uintmax_t kLargestHashed = std::uintmax_t{1} << 28;
constexpr std::size_t kDigits = 16;

std::string text_of(fs::file_time_type time) {
  return std::to_string(time.time_since_epoch().count());
}

}  // namespace

DataWatch::DataWatch(const std::string& root, const std::vector<fs::path>& files, Unseen unseen)
    : place_(fmt::format("/{}/", Digest().add(boot_id()).add(root).hex().substr(0, kDigits))),
      unseen_(unseen) {
  std::set<std::string> folders;
  for (const fs::path& path : files) {
    const fs::path relative = path.lexically_relative(root);
    std::error_code gone;
    if (fs::equivalent(path, "/dev/stdout", gone) || fs::equivalent(path, "/dev/stderr", gone))
      continue;
    files_[visible(relative.native())] = {path, fs::last_write_time(path, gone)};
    folders.insert(relative.parent_path());
  }
  if (!files_.empty())
    watch_.emplace(root, std::vector(folders.begin(), folders.end()), FolderWatch::For::Opening);
}

std::string DataWatch::digest_of(const File& file) {
  std::error_code gone;
  return fs::file_size(file.path, gone) > kLargestHashed
             ? text_of(file.modified)
             : digest_of_file(file.path).substr(0, kDigits);
}

queue::DataDigests DataWatch::assumed() const {
  queue::DataDigests digests;
  for (const auto& [name, file] : files_) {
    std::error_code gone;
    // What is opened through a link is reported in the folder of its target.
    if (unseen_.by_cache || fs::is_symlink(file.path, gone)) digests[name] = digest_of(file);
    // A BUILD that is up to date only looks at its inputs' times.
    if (unseen_.by_builds) digests[place_ + name] = text_of(file.modified);
  }
  return digests;
}

queue::DataDigests DataWatch::take_opened() {
  if (!watch_) return {};
  const auto opened = watch_->take();
  // No job has this file.
  if (!opened) return {{"", ""}};
  queue::DataDigests digests;
  for (const std::string& path : *opened) {
    const auto entry = files_.find(visible(path));
    if (entry == files_.end()) continue;
    File& file = entry->second;
    // What has changed since is the tests' output.
    std::error_code gone;
    if (file.digest.empty() && fs::last_write_time(file.path, gone) == file.modified)
      file.digest = digest_of(file);
    if (!file.digest.empty()) digests[entry->first] = file.digest;
  }
  return digests;
}

bool DataWatch::matches(const queue::DataDigests& earlier) const {
  return std::ranges::all_of(earlier, [&](const auto& entry) {
    const auto& [name, digest] = entry;
    const bool is_time = name.starts_with(place_);
    if (name.starts_with('/') && !is_time) return true;
    const auto file = files_.find(name.substr(is_time ? place_.size() : 0));
    return file != files_.end() &&
           digest == (is_time ? text_of(file->second.modified) : digest_of(file->second));
  });
}

}  // namespace tspec
