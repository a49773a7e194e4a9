// Formats SLO measurements, and computes the new thresholds for --update-slo.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/plan/quantity.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

// Nanoseconds or bytes, rounded up to three digits.
std::string format_amount(Metric metric, std::int64_t amount);

// The measurement plus a margin for noise.
Update raised_threshold(Span directive, Metric metric, std::int64_t median);

}  // namespace tspec
