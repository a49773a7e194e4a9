// Decides which environment variables hold a secret.
#pragma once

#include <string_view>

namespace tspec {

// The secret part of `value`: all of it, the password of a URL, or nothing.
std::string_view secret_in_variable(std::string_view name, std::string_view value);

}  // namespace tspec
