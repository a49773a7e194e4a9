// Failures that the history's database does not hold, so that --last-failed still finds them.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace tspec {

// Each note is an empty file, which can be created even on a full disk. They are kept in the root's
// .tspec/, or in the user's cache if that cannot be written.
class FailureNotes {
 public:
  explicit FailureNotes(const std::string& root);

  bool empty() const { return names_.empty(); }
  // False if a failure could be lost, because neither place can be written.
  bool can_write() const;

  // `test` is any key that identifies a test uniquely.
  bool has(const std::string& test) const;
  // False if it could not be written.
  bool add(const std::string& test);
  void remove(const std::string& test);

 private:
  std::vector<std::string> folders_;
  std::set<std::string> names_;
};

}  // namespace tspec
