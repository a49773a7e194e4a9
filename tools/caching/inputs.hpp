// The files that INPUTS names, the images that IMAGE names, and digests of them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// A heartbeat callback, called periodically during long work. It may throw.
using Heartbeat = std::function<void()>;

// The matching files, sorted and relative to the root. A directory includes its contents; a pattern
// with ! excludes. Throws std::runtime_error if a pattern matches nothing.
std::vector<std::string> find_inputs(const std::string& root,
                                     const std::vector<std::string>& patterns);

// Hashes the file's type, mode and contents, following symlinks. Throws std::system_error.
std::string digest_of_file(const std::string& path, const Heartbeat& pulse = {});

// Changes whenever one of the files is written, even if it is then changed back.
std::string stamp_of(const std::string& root, const std::vector<std::string>& paths);

// Resolves "host/name:tag" to "host/name@sha256:...". Throws std::runtime_error on failure.
std::string pin_image(std::string_view reference);

}  // namespace tspec
