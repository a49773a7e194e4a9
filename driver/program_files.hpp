// The programs and sources that no commit vouches for. Results of one program must not be taken for
// those of another.
#pragma once

#include <map>
#include <string>

#include "driver/workspace.hpp"

namespace tspec {

// By path from the root, digests of the programs in BIN and, if the root has no commit, of all its
// sources and programs. If there is a BUILD, BIN and machine code are left out.
std::map<std::string, std::string> programs_of_shard(const Workspace& workspace, const Plan& plan);

// Of the programs in BIN, unless there is a BUILD.
std::string digest_of_bin(const Workspace& workspace, const Plan& plan);

// Of those, of the programs and data that a suite or an option names, and of the sources and
// programs in the root that git does not track.
std::string digest_of_programs(const Workspace& workspace, const Plan& plan);

}  // namespace tspec
