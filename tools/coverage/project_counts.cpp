#include "tools/coverage/project_counts.hpp"

#include <fmt/core.h>

#include <ranges>
#include <utility>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec::coverage {
namespace {

namespace fs = std::filesystem;

bool is_foreign(const fs::path& source) {
  return std::ranges::any_of(source,
                             [](const fs::path& part) { return is_foreign_folder(part.native()); });
}

// How many names two paths share at their ends.
std::size_t shared_ending(std::string_view first, std::string_view second) {
  const auto ours = split(first, "/");
  const auto theirs = split(second, "/");
  return std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first -
         ours.rbegin();
}

std::string usual_reason(Language language) {
  switch (language) {
    case Language::C: return "not built with --coverage, or no test ran it to its exit";
    case Language::Rust:
      return "not built with -C instrument-coverage, or no test ran it to its exit";
    case Language::Sh: return "not run by bash";
    default: return "no test was seen to run it";
  }
}

}  // namespace

ProjectCounts::ProjectCounts(const fs::path& root, const Layout& layout)
    : root_(fs::canonical(root)),
      temporary_(fs::path(layout.top).parent_path()),
      noted_(read_noted_sources(layout)) {
  find_nearby(root_, [&](const fs::path& file) {
    const fs::path source = file.lexically_relative(root_);
    if (is_foreign(source) || is_temporary(file) || fs::is_symlink(file)) return false;
    const auto language = language_of(file);
    return language && language != Language::Header && sources_.emplace(source, *language).second;
  });
}

const std::vector<fs::path>& ProjectCounts::files() {
  if (!files_) {
    files_ = files_under(root_);
    std::erase_if(*files_, [&](const fs::path& file) { return is_temporary(file); });
  }
  return *files_;
}

bool ProjectCounts::uses(Language language) const {
  return std::ranges::count(sources_ | std::views::values, language) > 0;
}

bool ProjectCounts::is_temporary(const fs::path& path) const {
  if (!lies_in(path, temporary_)) return false;
  const std::string folder = *path.lexically_relative(temporary_).begin();
  return matches_glob("tspec-??????", folder) && !lies_in(root_, temporary_ / folder);
}

std::optional<std::string> ProjectCounts::source_of(const fs::path& path) {
  const auto [known, is_new] = located_.try_emplace(path);
  if (is_new && path.is_absolute()) known->second = locate(path);
  return known->second;
}

std::optional<std::string> ProjectCounts::locate(const fs::path& path) {
  std::error_code absent;
  const fs::path real = fs::weakly_canonical(path, absent);
  if (is_temporary(real)) return original_of(real);
  if (!lies_in(real, root_) || !fs::is_regular_file(real, absent)) return std::nullopt;
  const fs::path source = real.lexically_relative(root_);
  return is_foreign(source) ? std::nullopt : std::optional(source.native());
}

std::optional<std::string> ProjectCounts::original_of(const fs::path& copy) {
  // Beside the folders of tests lie tspec's own scripts and the mocks.
  fs::path folder = copy;
  while (folder.has_relative_path() && !noted_.contains(folder)) folder = folder.parent_path();
  if (!folder.has_relative_path() || is_foreign(copy.lexically_relative(temporary_)))
    return std::nullopt;
  if (by_size_.empty()) {
    std::error_code absent;
    for (const fs::path& file : files()) {
      if (!fs::is_symlink(file, absent))
        by_size_.emplace(fs::file_size(file, absent), file.lexically_relative(root_));
    }
  }
  const Contents& contents = noted_.at(folder);
  // Of equal files, the one whose path is most like the copy's, and then one that git knows.
  std::map<std::pair<std::size_t, bool>, std::vector<std::string>> equal;
  const auto [first, last] = by_size_.equal_range(contents.size);
  for (const auto& [size, source] : std::ranges::subrange(first, last)) {
    if (Digest().add(text_of(source)).hex() == contents.digest)
      equal[{shared_ending(copy.native(), source), sources_.contains(source)}].push_back(source);
  }
  if (!equal.empty()) {
    const std::vector<std::string>& best = equal.rbegin()->second;
    if (best.size() == 1) return best[0];
    if (contents.size > 0) {
      warn(fmt::format("a copy of {} or of the identical {} ran, and counts for neither", best[0],
                       best[1]));
    }
    return std::nullopt;
  }
  const auto namesake = std::ranges::find_if(
      sources_, [&](const auto& source) { return shared_ending(copy.native(), source.first) > 0; });
  if (namesake != sources_.end()) {
    warn(fmt::format(
        "a test ran its own {}, which does not count: it was removed, or differs from {}",
        copy.filename().native(), namesake->first));
  }
  return std::nullopt;
}

const std::string& ProjectCounts::text_of(const std::string& source) {
  const auto [known, is_new] = texts_.try_emplace(source);
  if (is_new) known->second = read_or_empty(root_ / source, kLargestSource);
  return known->second;
}

void ProjectCounts::add(const std::string& source, const LineCounts& lines) {
  if (source.find_first_of("\r\n") != std::string::npos)
    return leave_unmeasured(source, "LCOV cannot hold a path with a line break");
  LineCounts& sums = result_.files[source].lines;
  for (const auto& [line, count] : lines) sums[line] += count;
}

void ProjectCounts::add_compiled(const std::string& source, const LineCounts& lines,
                                 const fs::path& built) {
  if (fs::last_write_time(root_ / source) > fs::last_write_time(built))
    return leave_unmeasured(source, "newer than its build, so its lines may have moved");
  add(source, lines);
}

void ProjectCounts::leave_unmeasured(const std::string& source, std::string reason) {
  result_.unmeasured.emplace(source, std::move(reason));
}

void ProjectCounts::warn(std::string message, std::initializer_list<Language> languages) {
  result_.warnings.insert(std::move(message));
  troubled_.insert(languages);
}

LineCoverage ProjectCounts::finish() && {
  for (const auto& [source, reason] : std::exchange(result_.unmeasured, {})) {
    if (!result_.files.contains(source)) {
      leave_unmeasured(source, reason);
    } else {
      warn(fmt::format("some runs of {} do not count: {}", source, reason));
    }
  }
  for (const auto& [source, language] : sources_) {
    if (result_.files.contains(source)) continue;
    leave_unmeasured(source, troubled_.contains(language) ? "no counts were read; see the warning"
                                                          : usual_reason(language));
  }
  std::erase_if(result_.files, [](const auto& file) { return file.second.lines.empty(); });
  for (auto& [source, file] : result_.files) {
    file.text = text_of(source);
    file.digest = Digest().add(*file.text).hex();
  }
  return std::move(result_);
}

}  // namespace tspec::coverage
