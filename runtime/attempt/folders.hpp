// Temporary directories for one worker's attempts. Creating and removing one takes a tenth of a
// short test's time, and most tests never touch theirs, so untouched ones are reused.
#pragma once

#include <sys/stat.h>

#include <string>

#include "runtime/shell/shell_folder.hpp"

namespace tspec {

class ReusedFolder {
 public:
  // Renaming on reuse keeps out stray processes that know the old path, but is slower.
  explicit ReusedFolder(bool keeps_name) : keeps_name_(keeps_name) {}

  // Returns an empty directory. Only one may be in use at a time.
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
