// Finds the project root and the suites from the paths on the command line.
#pragma once

#include "compiler/check.hpp"
#include "driver/options.hpp"

namespace tspec {

const Disk& real_disk();

// Whether the file has a suite's name, or contains a test.
bool looks_like_suite(const std::filesystem::path& path);

// Whether it is FILE or FILE:LINE.
bool names_suite_or_line(const std::string& word);

// Both throw UserError. The first has no suites yet, and no project.
CheckRequest request_in_working_folder(const InputOptions& options);
CheckRequest locate(const InputOptions& options);

// The same request, with the other suites that share its root.
CheckRequest with_all_suites(CheckRequest request);

// Splits NAME=VALUE. Throws a UserError that names `option` if it is malformed.
std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option);

}  // namespace tspec
