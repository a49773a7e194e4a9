// Uses inotify to find which paths in a tree were changed or opened, without rescanning it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace tspec {

class FolderWatch {
 public:
  enum class For { Changes, Opening };

  // Watches `top` and these subdirectories, but none that is created later.
  FolderWatch(const std::string& top, const std::vector<std::string>& folders, For purpose);

  // Reads pending events, so that the kernel's queue does not overflow.
  void collect();
  // The paths seen since the last call; `top` is "". Nothing if events may have been lost.
  std::optional<std::set<std::string>> take();
  const std::set<std::string>& so_far() const { return seen_; }
  bool is_complete() const { return watches_all_ && !has_overflowed_; }

 private:
  Descriptor events_;
  std::map<int, std::string> folders_;
  std::set<std::string> seen_;
  bool watches_all_ = true;
  bool has_overflowed_ = false;
};

}  // namespace tspec
