// The files that INPUTS names, and digests of them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tspec {

// Called again and again during long work. It may throw.
using Pulse = std::function<void()>;

// Sorted paths from the root, with everything in a folder that matches, less what a pattern with !
// matches. Throws std::runtime_error if a pattern matches nothing, which would go unnoticed.
std::vector<std::string> find_inputs(const std::string& root,
                                     const std::vector<std::string>& patterns);

// Its kind, mode and contents, through links. Throws std::system_error.
std::string digest_of_file(const std::string& path, const Pulse& pulse = {});

// Changes whenever one of the files is written, even if it is then changed back.
std::string stamp_of(const std::string& root, const std::vector<std::string>& paths);

}  // namespace tspec
