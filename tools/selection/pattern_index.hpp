// Finds which of many PATHS patterns match a path, without trying each.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tspec {

// * also matches /, and a pattern that matches a folder matches everything in it.
bool matches_path(const std::string& pattern, const std::string& path);
// The same, but a path that ends in / stands for anything in that folder.
bool matches_change(const std::string& pattern, const std::string& path);

class PatternIndex {
 public:
  using Patterns = std::vector<const std::string*>;

  // The patterns must outlive the index.
  explicit PatternIndex(const Patterns& patterns);

  // As by matches_change().
  Patterns matching(const std::string& path) const;

 private:
  Patterns candidates_for_file(std::string_view path) const;
  Patterns candidates_for_folder(std::string_view folder) const;

  // Each pattern is indexed by the rarest literal text that a matching path must contain.
  std::unordered_map<std::string_view, Patterns> by_literal_;
  std::set<std::size_t> literal_sizes_;
  std::map<std::string_view, Patterns> by_prefix_;
};

}  // namespace tspec
