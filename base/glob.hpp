// Shell patterns for paths, with ** for any number of folders. As in a shell, a wildcard does not
// match a leading dot.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec {

bool matches_glob(std::string_view pattern, std::string_view path);

// The matching paths under `folder`, sorted and relative to it.
std::vector<std::string> find_glob(const std::string& folder, std::string_view pattern);

}  // namespace tspec
