// Adds up the counts of all languages under the paths of the project's own sources.
#pragma once

#include "runtime/results/line_coverage.hpp"
#include "tools/coverage/languages.hpp"
#include "tools/coverage/test_folders.hpp"

namespace tspec::coverage {

class ProjectCounts {
 public:
  ProjectCounts(const std::filesystem::path& root, const Layout& layout);

  const std::filesystem::path& root() const { return root_; }
  // All files under the root, with those that git ignores.
  const std::vector<std::filesystem::path>& files();
  // Whether the project has sources in this language.
  bool uses(Language language) const;

  // The path from the root of the file that this absolute path names, or of which it was a copy.
  std::optional<std::string> source_of(const std::filesystem::path& path);
  const std::string& text_of(const std::string& source);

  void add(const std::string& source, const LineCounts& lines);
  // The same for a compiled source, whose lines may have moved since `built` was made.
  void add_compiled(const std::string& source, const LineCounts& lines,
                    const std::filesystem::path& built);
  void leave_unmeasured(const std::string& source, std::string reason);
  // Also becomes the reason for the sources of these languages that have no counts.
  void warn(std::string message, std::initializer_list<Language> languages = {});

  LineCoverage finish() &&;

 private:
  std::optional<std::string> locate(const std::filesystem::path& path);
  std::optional<std::string> original_of(const std::filesystem::path& copy);
  bool is_temporary(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  std::filesystem::path temporary_;  // holds the folders of runs
  std::map<std::string, Contents> noted_;
  std::map<std::string, Language> sources_;  // those that git does not ignore
  std::optional<std::vector<std::filesystem::path>> files_;
  std::multimap<std::uintmax_t, std::string> by_size_;
  std::map<std::string, std::optional<std::string>> located_;
  std::map<std::string, std::string> texts_;
  std::set<Language> troubled_;
  LineCoverage result_;
};

}  // namespace tspec::coverage
