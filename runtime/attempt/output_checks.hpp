// What the checks of a command's output share.
#pragma once

#include "runtime/attempt/execution.hpp"
#include "runtime/matching/checks.hpp"

namespace tspec::steps {

// Of the latest command.
Output output_of(const Execution& execution, Stream stream);

Finding finding_of(const Step& check, Mismatch mismatch);

// Fails the attempt if there is a mismatch.
bool judge(Execution& execution, const Step& check, Verdict verdict);

}  // namespace tspec::steps
