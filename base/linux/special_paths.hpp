// The paths that lead to the kernel, and not to stored files. All are canonical.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

enum class PathClass {
  Stored,
  Setting,    // of the kernel: it has contents, but no size or time
  Transient,  // of processes and terminals, or like /dev/null
};

PathClass class_of_path(std::string_view path);

// Whether the link leads to whichever process follows it.
bool is_link_to_self(std::string_view path);

// Whether a program gains privileges when it is run.
bool is_privileged_program(const std::string& path);

// Their names and values, as one text. Access control lists are among them.
std::string extended_attributes(const std::string& path);

}  // namespace tspec
