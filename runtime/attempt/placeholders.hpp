// Replaces run-specific and checkout-specific text in a new snapshot with {{placeholders}}.
#pragma once

#include <string_view>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// Fills in the `text` and the `placeholders` of `update`.
void store_with_placeholders(Execution& execution, std::string_view output, Update& update);

}  // namespace tspec
