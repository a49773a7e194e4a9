// Finds the suites in a folder, and the project that a path belongs to.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tspec {

inline constexpr std::string_view kProjectFile = "project.tspec";

// The nearest folder, from `folder` up, that has a project file.
std::optional<std::filesystem::path> find_project(const std::filesystem::path& folder);

// The files under `folder` that git does not ignore and that match a pattern, sorted. A pattern
// with a slash starts at `root`; any other is matched against names. No patterns means *.tspec.
std::vector<std::filesystem::path> discover(const std::filesystem::path& folder,
                                            const std::filesystem::path& root,
                                            const std::vector<std::string>& patterns);

}  // namespace tspec
