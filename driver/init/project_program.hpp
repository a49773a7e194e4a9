// Finds the command-line program of a project, by the project's own build files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tspec {

// Each field is safe in a suite and in a shell: a name that is not is passed over.
struct ProjectProgram {
  std::string source;  // the file that names it
  std::string name;
  std::string build;    // empty if it needs none
  std::string bin;      // its folder, or else:
  std::string command;  // what starts it
  std::string help_option = "--help";
};

std::optional<ProjectProgram> find_project_program(const std::filesystem::path& root);

}  // namespace tspec
