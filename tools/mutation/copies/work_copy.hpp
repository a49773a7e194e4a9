// One job's copy of the project. Every mutant starts from the same built, clean state of it.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "base/linux/folder_watch.hpp"
#include "tools/mutation/copies/redirection.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {

class WorkCopy {
 public:
  // Fills `top` from `original`, which must not change. `spare` is a folder for its own use.
  WorkCopy(std::string original, std::string top, std::string spare, Relocation relocation);

  const std::string& top() const { return top_; }
  const Listing& listing() const { return listing_; }
  // Build outputs: the paths that were created or changed before the checkpoint.
  const std::set<std::string>& products() const { return products_; }

  // Saves the current state for restore(), and makes its timestamps older than any later write.
  void checkpoint();
  // Returns whether it may have made a folder anew, which ends any watch on that.
  bool restore();
  // How many paths changed since restore(). If events were lost, it grows with every call.
  std::size_t count_changes();
  // Looks at every file, so it also finds one that has only been renamed or linked to.
  std::set<std::string> find_differences() const;

  void write(const std::string& path, std::string_view text, std::chrono::nanoseconds time);
  void remove(const std::string& path);
  // The paths of what Python has compiled from this file.
  std::vector<std::string> byte_code_of(const std::filesystem::path& source) const;
  // Removes build outputs and all object code, for builds that ignore timestamps.
  void remove_compiled();

 private:
  void bring(const std::string& path, Entry& entry);
  bool differs(const std::string& path) const;

  std::string original_;
  std::string top_;
  std::string spare_;
  Relocation relocation_;
  Listing listing_;
  std::set<std::string> products_;
  std::optional<FolderWatch> watch_;
  std::size_t guesses_ = 0;
};

}  // namespace tspec::mutation
