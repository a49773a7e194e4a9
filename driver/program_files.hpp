// The programs and sources that no commit vouches for. Results of one program must not be taken for
// those of another.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "driver/untracked_files.hpp"
#include "driver/workspace.hpp"
#include "runtime/scheduling/executor.hpp"

namespace tspec {

// Of the suites and the options.
std::set<std::string_view> words_of(const Workspace& workspace);
bool is_readable_file(const std::filesystem::path& path);
// A program, a source or a build file, by its mode or name.
bool is_code(const std::filesystem::path& path);
// Empty if the file is not there.
std::string digest_of_file(const std::filesystem::path& path);

// The same in any checkout, though scripts that an installer writes hold its path.
std::string digest_of_program(const std::filesystem::path& path, const std::string& root);
bool has_builds(const Plan& plan);

// By path from the root, digests of the programs in BIN that no BUILD comes before, and of the
// sources and scripts that git neither tracks nor ignores. With no commit and no BUILD, of machine
// code too.
std::map<std::string, std::string> programs_of_shard(const Workspace& workspace, const Plan& plan,
                                                     Builds builds);

// By file name, digests of the programs in BIN, of those that a suite or an option names, and of
// their interpreters. Leaves out what a BUILD may make, and the system's own, which machines update
// at different times.
std::map<std::string, std::string> programs_under_test(const Workspace& workspace, const Plan& plan,
                                                       Builds builds);

// Of all in BIN, of the programs and data that a suite or an option names, and of the untracked
// programs.
std::string digest_of_untracked(const Workspace& workspace, const Plan& plan,
                                const UntrackedFiles& untracked);

}  // namespace tspec
