// Reads a JSON report back into the results that json_report() wrote it from.
#pragma once

#include <string_view>

#include "runtime/results/result.hpp"

namespace tspec {

inline constexpr std::size_t kLargestReport = std::size_t{1} << 30;

// Throws std::invalid_argument, whose message starts with `name`.
RunResult read_json_report(std::string_view name, std::string_view text);

}  // namespace tspec
