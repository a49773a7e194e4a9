// Container images, pinned to their digests with skopeo.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

// "host/name:tag" as "host/name@sha256:...". Throws std::runtime_error with the registry's words.
std::string pin_image(std::string_view reference);

}  // namespace tspec
