// Where a step expects a failure and nothing of its output, the code may not be the program's.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec {

std::optional<Finding> find_other_cause(Execution& execution, const Step& check,
                                        const FinishedCommand& ended);

}  // namespace tspec
