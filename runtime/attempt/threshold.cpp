#include "runtime/attempt/threshold.hpp"

namespace tspec {

std::string format_amount(Metric metric, std::int64_t amount) {
  constexpr int kDigits = 3;
  return metric == Metric::Time ? format_duration(std::chrono::nanoseconds(amount), kDigits)
                                : format_size(amount, kDigits);
}

Update raised_threshold(Span directive, Metric metric, std::int64_t median) {
  const std::int64_t percent = metric == Metric::Time ? 2 : 5;
  const std::int64_t amount = median + (median * percent + 99) / 100;
  return {.kind = Update::Kind::Threshold,
          .location = directive,
          .begin = directive.begin,
          .end = directive.end,
          .text = {format_amount(metric, amount)},
          .amount = amount};
}

}  // namespace tspec
