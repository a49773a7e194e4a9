// Decides whether the jobs of a build have tested with the same untracked files.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace tspec::queue {

// What one job has at a path.
struct FileVersion {
  enum class Use {
    None,
    Read,     // as the job found it
    Written,  // by a test or a BUILD; the digest is of the outcome
    Excused,  // in all jobs
  };

  Use use = Use::None;
  std::string digest;
};

// Stands before a path whose presence is all that counts. No path from the top starts like this.
inline constexpr std::string_view kPresenceOf = "/present/";

// By path from the top of the checkout.
using FileVersions = std::map<std::string, FileVersion>;

// Of the files that a job has read, those on which the jobs do not agree. What jobs write may
// differ, as by a time, but a copy that was made beforehand must equal one of those.
std::vector<std::string> differing_files(const std::vector<FileVersions>& jobs);

}  // namespace tspec::queue
