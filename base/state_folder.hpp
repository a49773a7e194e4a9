// The root's .tspec/, where tspec keeps what it knows between runs.
#pragma once

#include <optional>
#include <string>

namespace tspec {

inline std::string state_folder(const std::string& root) { return root + "/.tspec"; }

// Makes the folder, and the .gitignore that hides it, where missing. Throws std::system_error.
void make_state_folder(const std::string& folder);

// tspec's folder in XDG_CACHE_HOME or ~/.cache. Nothing if the user has no home.
std::optional<std::string> user_cache_folder();

// The folder exists and is read-only. Its mode counts for the root user too.
bool refuses_writing(const std::string& folder);

}  // namespace tspec
