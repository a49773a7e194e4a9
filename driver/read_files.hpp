// The untracked files that a job's tests have read, for comparing with the jobs beside it.
#pragma once

#include <set>
#include <utility>

#include "driver/untracked_files.hpp"
#include "tools/queue/file_versions.hpp"

namespace tspec {

// To read more could take longer than a lease.
inline constexpr std::uintmax_t kLargestHashed = std::uintmax_t{1} << 28;
// In place of a digest.
inline constexpr std::string_view kAbsent = "absent";

// Paths start at the top of the checkout.
class ReadFiles {
 public:
  ReadFiles(const UntrackedFiles& untracked, std::vector<std::string> may_differ,
            std::set<std::filesystem::path> inputs_of_passes);

  // These need watching besides the checkout's own.
  const std::vector<std::string>& folders_behind_links() const { return folders_behind_links_; }

  // Of the names of the files that tests may look for.
  std::string digest_of_sought() const;

  // Neither a cached pass nor a look for a file opens anything, so those are taken as read.
  void start();
  // What a build tool keeps for itself does not count while a BUILD runs.
  void note(const std::string& opened, bool is_building);
  void note_all(bool is_building);

  // Those that were first read since the last call, and not written.
  queue::FileVersions take() { return std::exchange(news_, {}); }
  // Of the files that were read here, and of `others`.
  queue::FileVersions versions_of(const std::vector<std::string>& others);

 private:
  // As it was when the job began.
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    bool is_folder = false;
    bool was_read = false;
    std::string digest;  // once it is needed
  };

  void note(const std::string& name, File& file, bool is_building);
  bool is_record_of_build(const std::string& name) const;
  std::string name_of(const std::filesystem::path& path) const;
  bool is_allowed_to_differ(const std::string& name) const;
  bool was_written(const std::string& name) const;
  std::string digest_of(const std::filesystem::path& path) const;
  void announce(const std::string& name);
  queue::FileVersion presence_of(const std::string& name) const;
  queue::FileVersion version_of(const std::string& name);

  std::filesystem::path top_;
  std::filesystem::path root_;
  std::vector<std::string> may_differ_;
  std::set<std::filesystem::path> inputs_of_passes_;
  std::map<std::string, File> files_;              // by visible() path
  std::multimap<std::string, std::string> links_;  // the names of links, by their targets
  std::vector<std::string> folders_behind_links_;
  std::set<std::string> sought_;
  std::set<std::string> announced_;
  queue::FileVersions news_;
};

}  // namespace tspec
