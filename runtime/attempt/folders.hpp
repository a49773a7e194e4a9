// The temporary folders of one worker's attempts. Making and removing a folder is a tenth of a
// short test's time, and most tests never touch theirs; so an untouched one is lent again.
#pragma once

#include <sys/stat.h>

#include <string>

#include "runtime/shell/shell_folder.hpp"

namespace tspec {

class ReusedFolder {
 public:
  // A new name keeps out a process elsewhere that was told of the old one, but takes time.
  explicit ReusedFolder(bool keeps_name) : keeps_name_(keeps_name) {}

  // One at a time is lent.
  std::string lend(const std::string& scratch);
  // Both throw std::system_error.
  void take_back(const std::string& path, bool may_reuse);
  void remove_spare();

 private:
  bool keeps_name_;
  std::string spare_;
  struct stat as_lent_{};
};

struct Folders {
  explicit Folders(const std::string& scratch);

  // Throws std::system_error.
  void remove_spares();

  ReusedFolder tmp{false};
  ReusedFolder home{true};
  bash::ShellFolder shells;
};

}  // namespace tspec
