// Redirects paths under the project root to a copy of the project.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec::mutation {

// Replaces the root's path in text. Unlike a bind mount, this also works for servers that a test
// passes paths to, such as a compiler daemon or Docker.
class Relocation {
 public:
  Relocation(const std::string& root, std::string copy);

  std::string operator()(std::string_view text) const;
  // The target that the symlink at `path` (relative to the root) should have in the copy.
  std::string link_target(const std::string& path, const std::string& target) const;
  void apply_to_environment() const;

 private:
  std::vector<std::string> spellings_;  // of the root; the first has no links in it
  std::string copy_;
};

}  // namespace tspec::mutation
