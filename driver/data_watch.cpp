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

DataWatch::DataWatch(const Workspace& workspace, const UntrackedFiles& files, Unseen unseen,
                     ReadFiles read)
    : unseen_(unseen), read_(std::move(read)) {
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
  std::vector<std::string> watched = read_.folders_behind_links();
  for (const fs::path& folder : files.bytecode_folders)
    watched.push_back(folder.lexically_relative(files.top));
  for (auto& [folder, names] : names_by_folder) {
    if (folder == files.top) continue;
    watched.push_back(folder.lexically_relative(files.top));
    // Logs and reports come and go there.
    if (folder != root && !fs::is_symlink(folder, gone))
      add(folder, digest_of_ids(std::move(names)).substr(0, kDigits));
  }
  if (!entries_.empty() || !files.programs.empty())
    watch_.emplace(files.top, watched, FolderWatch::For::Opening);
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

void DataWatch::start() {
  builds_ = running_builds_ = {};
  if (watch_) watch_->take();
  read_.start();
}

void DataWatch::look() {
  if (!watch_) return;
  const bool is_building = !running_builds_.empty();
  const auto opened = watch_->take();
  if (!opened) {
    opened_[""];  // no job has this file
    read_.note_all(is_building);
    return;
  }
  for (const std::string& path : *opened) {
    read_.note(path, is_building);
    const auto found = entries_.find(visible(path));
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (entry.digest.empty() && !entry.has_changed()) entry.digest = entry.compute_digest();
    if (!entry.digest.empty()) opened_[found->first] = entry.digest;
  }
}

void DataWatch::build_claimed(const std::string& work) {
  if (!builds_.insert(work).second) return;
  look();
  running_builds_.insert(work);
}

void DataWatch::work_done(const std::string& work) {
  if (!running_builds_.contains(work)) return;
  // The second look sees the files that the first has opened for their digests.
  look();
  look();
  running_builds_.erase(work);
}

queue::FileVersions DataWatch::own_versions(const std::vector<std::string>& read) {
  look();
  queue::FileVersions versions = read_.versions_of(read);
  // A BUILD that has not run here might have made them.
  if (builds_.size() < unseen_.builds_to_run)
    std::erase_if(versions, [](const auto& entry) { return entry.second.digest == kAbsent; });
  return versions;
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
