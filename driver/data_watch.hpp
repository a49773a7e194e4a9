// Tells the untracked data that tests read from logs and reports, by watching what is opened.
#pragma once

#include <filesystem>

#include "base/linux/folder_watch.hpp"
#include "tools/queue/shared_queue.hpp"

namespace tspec {

class DataWatch : public queue::DataUse {
 public:
  // Ways to depend on a file without opening it.
  struct Unseen {
    bool by_builds = false;
    bool by_cache = false;
  };

  DataWatch(const std::string& root, const std::vector<std::filesystem::path>& files,
            Unseen unseen);

  queue::DataDigests assumed() const override;
  queue::DataDigests take_opened() override;
  bool matches(const queue::DataDigests& earlier) const override;

 private:
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;  // when the job began
    std::string digest;                        // once it has been opened
  };

  static std::string digest_of(const File& file);

  std::map<std::string, File> files_;  // by visible() path from the root
  std::string place_;                  // the start of the names that mean something only here
  Unseen unseen_;
  std::optional<FolderWatch> watch_;
};

}  // namespace tspec
