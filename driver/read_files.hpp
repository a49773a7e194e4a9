// The untracked files that a job's tests have read, for comparing with the jobs beside it.
#pragma once

#include "driver/untracked_files.hpp"
#include "tools/queue/shared_queue.hpp"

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

  // A cached pass opens nothing, so its inputs are taken as read.
  void start();
  // What a build tool keeps for itself does not count while a BUILD runs.
  void note(const std::string& opened, bool is_building);
  void note_all(bool is_building);

  // The digests that are new since the last call.
  queue::DataDigests take() { return std::exchange(news_, {}); }
  // Of the files that were read here, and of `others`.
  queue::DataDigests versions_of(const queue::DataDigests& others);

 private:
  // As it was when the job began.
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    bool was_read = false;
    std::string digest;  // once it is needed
  };

  void note(const std::string& name, File& file, bool is_building);
  bool is_record_of_build(const std::string& name) const;
  std::string version_of(const std::string& name);

  std::filesystem::path top_;
  std::vector<std::string> may_differ_;
  std::set<std::filesystem::path> inputs_of_passes_;
  std::map<std::string, File> files_;              // by visible() path
  std::multimap<std::string, std::string> links_;  // the names of links, by their targets
  std::vector<std::string> folders_behind_links_;
  queue::DataDigests news_;
};

}  // namespace tspec
