// Tells the untracked data that tests read from logs and reports, by watching what is opened.
#pragma once

#include "base/linux/folder_watch.hpp"
#include "driver/read_files.hpp"
#include "driver/untracked_files.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec {

class DataWatch : public queue::DataUse {
 public:
  // Ways to depend on a file without opening it.
  struct Unseen {
    bool by_builds = false;
    bool by_cache = false;
    std::size_t builds_to_run = 0;
  };

  DataWatch(const Workspace& workspace, const UntrackedFiles& files, Unseen unseen, ReadFiles read);

  void start() override;
  void look() override;
  void build_claimed(const std::string& work) override;
  void work_done(const std::string& work) override;
  queue::FileVersions take_read() override { return read_.take(); }
  queue::FileVersions own_versions(const std::vector<std::string>& read) override;
  queue::DataDigests assumed() const override;
  queue::DataDigests take_opened() override { return std::exchange(opened_, {}); }
  queue::DataDigests outputs() const override;
  bool matches(const std::vector<queue::DataDigests>& earlier) const override;

 private:
  // A file, a link or a folder, as it was when the job began.
  struct Entry {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    std::string names;   // of a folder, a digest of those of its untracked data
    std::string digest;  // once it has been opened

    bool has_changed() const;
    std::string compute_digest() const;
  };

  std::map<std::string, Entry> entries_;  // by visible() path from the top
  std::string place_;                     // the start of the names that mean something only here
  Unseen unseen_;
  std::optional<FolderWatch> watch_;
  queue::DataDigests opened_;
  ReadFiles read_;
  std::set<std::string> builds_;  // all that were claimed
  std::set<std::string> running_builds_;
};

}  // namespace tspec
