// The programs and sources that no commit vouches for. Results of one program must not be taken for
// those of another.
#pragma once

#include <map>
#include <string>

#include "driver/workspace.hpp"

namespace tspec {

// By path from the root, a digest of each source and program in it; none if it has a commit.
// Machine code is left out if there is a BUILD, which may be about to replace it.
std::map<std::string, std::string> programs_outside_git(const Workspace& workspace,
                                                        const Plan& plan);

// Of the programs in BIN, of those elsewhere that a suite or an option names, and of the sources
// and programs in the root that git does not track. What a BUILD may make is left out.
std::string digest_of_programs(const Workspace& workspace, const Plan& plan);

}  // namespace tspec
