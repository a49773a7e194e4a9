// The project's .tspec/ directory, which holds the state that tspec keeps between runs.
#pragma once

#include <optional>
#include <string>

namespace tspec {

inline std::string state_folder(const std::string& root) { return root + "/.tspec"; }

// Makes the folder, and the .gitignore that hides it, where missing. Throws std::system_error.
void make_state_folder(const std::string& folder);

// tspec's folder in XDG_CACHE_HOME or ~/.cache. Nothing if the user has no home.
std::optional<std::string> user_cache_folder();

// Whether the folder exists and is read-only. Its mode bits are honoured even for root.
bool refuses_writing(const std::string& folder);

}  // namespace tspec
