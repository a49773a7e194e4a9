// Replaces what differs from run to run, or from checkout to checkout, in a new snapshot.
#pragma once

#include <string_view>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// Fills in the `text` and the `placeholders` of `update`.
void store_with_placeholders(Execution& execution, std::string_view output, Update& update);

}  // namespace tspec
