#include "driver/data_watch.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "driver/program_files.hpp"
#include "tools/merging/merge.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// To read more could take longer than a lease.
constexpr std::uintmax_t kLargestHashed = std::uintmax_t{1} << 28;
constexpr std::size_t kDigits = 16;
// Stands before a name that tests have written to. No path from the top starts like this.
constexpr std::string_view kOutput = "/output/";

std::string text_of(fs::file_time_type time) {
  return std::to_string(time.time_since_epoch().count());
}

}  // namespace

bool DataWatch::Entry::has_changed() const {
  std::error_code gone;
  return fs::last_write_time(path, gone) != modified;
}

std::string DataWatch::Entry::compute_digest() const {
  std::error_code gone;
  if (!names.empty()) return names;
  if (fs::is_directory(path, gone)) return visible(fs::read_symlink(path, gone).native());
  return fs::file_size(path, gone) > kLargestHashed ? text_of(modified)
                                                    : digest_of_file(path).substr(0, kDigits);
}

DataWatch::DataWatch(const Workspace& workspace, const UntrackedFiles& files, Unseen unseen)
    : unseen_(unseen) {
  const std::string& root = workspace.world().root;
  place_ = fmt::format("/{}/", Digest().add(boot_id()).add(root).hex().substr(0, kDigits));
  std::error_code gone;
  const auto add = [&](const fs::path& path, std::string names) {
    entries_[visible(path.lexically_relative(files.top).native())] = {
        path, fs::last_write_time(path, gone), std::move(names)};
  };
  std::map<fs::path, std::vector<std::string>> names_by_folder;
  for (const fs::path& folder : files.folders) names_by_folder[folder];
  for (const fs::path& path : files.data) {
    if (fs::equivalent(path, "/dev/stdout", gone) || fs::equivalent(path, "/dev/stderr", gone))
      continue;
    add(path, "");
    names_by_folder[path.parent_path()].push_back(path.filename());
  }
  std::vector<std::string> watched;
  for (auto& [folder, names] : names_by_folder) {
    if (folder == files.top) continue;
    watched.push_back(folder.lexically_relative(files.top));
    // Logs and reports come and go there.
    if (folder != root && !fs::is_symlink(folder, gone))
      add(folder, digest_of_ids(std::move(names)).substr(0, kDigits));
  }
  if (!entries_.empty()) watch_.emplace(files.top, watched, FolderWatch::For::Opening);
}

queue::DataDigests DataWatch::assumed() const {
  queue::DataDigests digests;
  for (const auto& [name, entry] : entries_) {
    std::error_code gone;
    // What is opened through a link is reported under the name of its target.
    if (unseen_.by_cache || fs::is_symlink(entry.path, gone))
      digests[name] = entry.compute_digest();
    // A BUILD that is up to date only looks at its inputs' times.
    if (unseen_.by_builds && entry.names.empty()) digests[place_ + name] = text_of(entry.modified);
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
    const auto found = entries_.find(visible(path));
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (entry.digest.empty() && !entry.has_changed()) entry.digest = entry.compute_digest();
    if (!entry.digest.empty()) digests[found->first] = entry.digest;
  }
  return digests;
}

queue::DataDigests DataWatch::outputs() const {
  queue::DataDigests names;
  for (const auto& [name, entry] : entries_) {
    if (!entry.names.empty() && entry.has_changed()) names[std::string(kOutput) + name];
  }
  return names;
}

bool DataWatch::matches(const std::vector<queue::DataDigests>& earlier) const {
  std::set<std::pair<std::string, std::string>> all;
  for (const queue::DataDigests& batch : earlier) all.insert(batch.begin(), batch.end());
  return std::ranges::all_of(all, [&](const auto& used) {
    const auto& [name, digest] = used;
    const bool is_time = name.starts_with(place_);
    if ((name.starts_with('/') && !is_time) || all.contains({std::string(kOutput) + name, ""}))
      return true;
    const auto own = entries_.find(name.substr(is_time ? place_.size() : 0));
    return own != entries_.end() &&
           digest == (is_time ? text_of(own->second.modified) : own->second.compute_digest());
  });
}

}  // namespace tspec
