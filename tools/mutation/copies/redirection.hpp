// Makes the paths that name the user's root lead to a copy.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec::mutation {

// Replaces the root's path where it is written. Unlike a mount, that also holds for the servers
// that a test passes paths to, such as a compiler's or Docker's.
class Relocation {
 public:
  Relocation(const std::string& root, std::string copy);

  std::string operator()(std::string_view text) const;
  // What the link at this path from the root should hold in the copy.
  std::string link_target(const std::string& path, const std::string& target) const;
  void apply_to_environment() const;

 private:
  std::vector<std::string> spellings_;  // of the root; the first has no links in it
  std::string copy_;
};

}  // namespace tspec::mutation
