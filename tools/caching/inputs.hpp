// The files that INPUTS names, and the images that IMAGE names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// The matching files, sorted and relative to the root. A directory includes its contents; a pattern
// with ! excludes. Throws std::runtime_error if a pattern matches nothing.
std::vector<std::string> find_inputs(const std::string& root,
                                     const std::vector<std::string>& patterns);

// Resolves "host/name:tag" to "host/name@sha256:...". Throws std::runtime_error on failure.
std::string pin_image(std::string_view reference);

}  // namespace tspec
