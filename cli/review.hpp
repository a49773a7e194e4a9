// --review: shows each change that --update would make, and asks.
#pragma once

#include "driver/reports/output_stream.hpp"
#include "driver/run/request.hpp"

namespace tspec {

// It reads its answers from stdin. Once that has ended, it accepts nothing.
Reviewer reviewer_on(OutputStream& screen);

}  // namespace tspec
