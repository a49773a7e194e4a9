// What the checks of a command's output share.
#pragma once

#include "runtime/attempt/attempt.hpp"
#include "runtime/matching/checks.hpp"

namespace tspec::steps {

// The stream of the latest command that `check` reads.
Output output_of(const Attempt& attempt, const Step& check);

Finding finding_of(const Step& check, Mismatch mismatch);

// Fails the attempt if there is a mismatch.
bool judge(Attempt& attempt, const Step& check, Verdict verdict);

}  // namespace tspec::steps
