// Hides a secret that a program has folded over lines, or that a SCRUB has changed in part.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec {

void hide_broken_secrets(Execution& execution);

}  // namespace tspec
