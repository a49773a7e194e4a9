// Which paths in a tree were changed or opened, at a cost that does not grow with the tree.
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

  // Watches `top` and these folders in it, but none that is made later.
  FolderWatch(const std::string& top, const std::vector<std::string>& folders, For purpose);

  // Keeps the kernel's queue short.
  void collect();
  // The paths since the last call; the top is "". Nothing if the kernel could not keep track.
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
