// Finds the suites in a folder, and the project that a path belongs to.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tspec {

inline constexpr std::string_view kProjectFile = "project.tspec";

// The nearest folder, from `folder` up, that has a project file.
std::optional<std::filesystem::path> find_project(const std::filesystem::path& folder);

// The files under `folder` that git does not ignore and that match a pattern, sorted. A pattern
// with a slash starts at `root`; any other is matched against names. No patterns means *.tspec.
// Links to folders are followed, unless they lead upwards. What lies in the root has its real path.
std::vector<std::filesystem::path> discover(const std::filesystem::path& folder,
                                            const std::filesystem::path& root,
                                            const std::vector<std::string>& patterns);

// A bounded search, for a root that may be a home directory or /. It stops after the nearest 20,000
// entries, and skips what it cannot read.
using FileTest = std::function<bool(const std::filesystem::path&)>;
std::vector<std::filesystem::path> find_nearby(const std::filesystem::path& root,
                                               FileTest is_wanted);

}  // namespace tspec
