// The report files that a command is given.
#pragma once

#include <string>
#include <vector>

namespace tspec {

// Each path is a file, a directory or a glob. A directory gives its files with the first of
// `extensions` that occurs in it. Throws UserError if a path matches nothing.
std::vector<std::string> find_reports(const std::vector<std::string>& paths,
                                      const std::vector<std::string>& extensions);

}  // namespace tspec
