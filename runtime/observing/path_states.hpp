// The state of an input that is a path, as text that differs whenever the path does.
#pragma once

#include <sys/stat.h>

#include <string>

#include "runtime/results/footprint.hpp"

namespace tspec {

bool is_path(Input::Kind kind);

Input path_input(const std::string& root, Input::Kind kind, std::string_view path);

// That of a File changes with every write, and holds only on this machine. The others hold in any
// checkout.
std::string state_of_path(const std::string& root, const Input& input);

// What a file has in common with its copy in another checkout, apart from its contents.
std::string portable_state(const std::string& root, const std::string& path);

// Whether a write now could leave the file's times as they are.
bool is_too_fresh(const struct stat& status);

}  // namespace tspec
