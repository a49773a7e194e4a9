// Container images, pinned to their digests with skopeo.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

// Resolves "host/name:tag" to "host/name@sha256:...". Throws std::runtime_error on failure.
std::string pin_image(std::string_view reference);

}  // namespace tspec
