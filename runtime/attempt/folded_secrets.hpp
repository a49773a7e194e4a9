// Hides a secret that a program has folded over lines, which reports and diffs would take apart.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec {

void hide_folded_secrets(Execution& execution);

}  // namespace tspec
