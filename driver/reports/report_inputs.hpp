// The report files that a command is given.
#pragma once

#include <string>
#include <vector>

namespace tspec {

// Each path is a file, a folder or a pattern. A folder stands for the files under it that have the
// first of `extensions` that any has. Throws Refusal if one names nothing.
std::vector<std::string> find_reports(const std::vector<std::string>& paths,
                                      const std::vector<std::string>& extensions);

}  // namespace tspec
