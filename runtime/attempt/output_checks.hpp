// Helpers shared by the steps that check a command's output.
#pragma once

#include "runtime/attempt/execution.hpp"
#include "runtime/matching/checks.hpp"

namespace tspec::steps {

// The given stream of the latest command.
Output output_of(const Execution& execution, Stream stream);

Finding finding_of(const Step& check, Mismatch mismatch);

// Fails the attempt if there is a mismatch.
bool judge(Execution& execution, const Step& check, Verdict verdict);

}  // namespace tspec::steps
