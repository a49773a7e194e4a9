// Replaces what differs from run to run, or from checkout to checkout, in a new snapshot.
#pragma once

#include <string_view>

#include "runtime/attempt/attempt.hpp"

namespace tspec {

// Fills in the `text` and the `placeholders` of `update`.
void store_with_placeholders(Attempt& attempt, std::string_view output, Update& update);

}  // namespace tspec
