// From the paths on the command line to a root and its suites.
#pragma once

#include "compiler/check.hpp"
#include "driver/options.hpp"
#include "driver/refusal.hpp"

namespace tspec {

const Disk& real_disk();

// By its name, or because it holds a test.
bool looks_like_suite(const std::filesystem::path& path);

// Both throw Refusal. The first has no suites yet, and no project.
CheckRequest request_in_working_folder(const InputOptions& options);
CheckRequest locate(const InputOptions& options);

// Splits NAME=VALUE, or refuses it on behalf of `option`.
std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option);

}  // namespace tspec
