// The root's .tspec/, where tspec keeps what it knows between runs.
#pragma once

#include <string>

namespace tspec {

inline std::string state_folder(const std::string& root) { return root + "/.tspec"; }

// Makes the folder, and the .gitignore that hides it, where missing. Throws std::system_error.
void make_state_folder(const std::string& folder);

}  // namespace tspec
