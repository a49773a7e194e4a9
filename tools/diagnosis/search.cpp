#include "tools/diagnosis/search.hpp"

#include <algorithm>
#include <cmath>

namespace tspec::diagnosis {
namespace {

// A suspect is only worth a closer look at the first. To be named, it must reach the second anew.
constexpr double kSuspicious = 0.05;
constexpr double kConvincing = 0.0002;

double log_choose(std::size_t n, std::size_t k) {
  const auto log_factorial = [](std::size_t x) { return std::lgamma(static_cast<double>(x + 1)); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

class Search {
 public:
  Search(Diagnosis& result, const Experiment& experiment)
      : result_(result), experiment_(experiment) {}

  void examine(const Condition& suspect) {
    const std::size_t runs = suspect.kind == Condition::Kind::After ? 4 : 10;
    Rate& rate = result_.tried.emplace_back(suspect).rate;
    if (!is_suspicious(suspect, runs, rate)) return;
    const std::size_t needed = rate.tries / suspect.repeats;
    result_.cause = confirm(with_fewest_others(suspect, 4 * needed));
    if (result_.cause) result_.tried.pop_back();
  }

 private:
  double luck(Rate seen, Rate usual) const {
    return result_.always_fails_alone() ? chance_of_luck(usual, seen) : chance_of_luck(seen, usual);
  }

  bool is_suspicious(const Condition& condition, std::size_t runs, Rate& rate) const {
    for (; runs > 0; --runs) {
      if (luck(rate += experiment_(condition), result_.alone) < kSuspicious) return true;
    }
    return false;
  }

  // Leaves out ever smaller parts, as delta debugging does.
  Condition with_fewest_others(Condition best, std::size_t runs) const {
    for (auto part = std::ssize(best.others); part > 1;) {
      part = (part + 1) / 2;
      for (std::ptrdiff_t from = 0; from < std::ssize(best.others);) {
        Condition smaller = best;
        auto& others = smaller.others;
        others.erase(others.begin() + from,
                     others.begin() + std::min(from + part, std::ssize(others)));
        Rate rate;
        if (!others.empty() && is_suspicious(smaller, runs, rate)) {
          best = std::move(smaller);
        } else {
          from += part;
        }
      }
    }
    return best;
  }

  // The repeats within one run may share their luck, so only whole runs are counted.
  std::optional<Cause> confirm(const Condition& condition) const {
    constexpr std::size_t kMostPairs = 80;
    constexpr std::size_t kPairsBeforeGivingUp = 15;
    const auto run = [&](const Condition& given) {
      const Rate rate = experiment_(given);
      return Rate{result_.always_fails_alone() ? rate.failed == rate.tries : rate.failed > 0, 1};
    };
    Cause cause{condition};
    for (std::size_t pairs = 1; pairs <= kMostPairs; ++pairs) {
      cause.with += run(condition);
      cause.without += run({.repeats = condition.repeats});
      const double chance = luck(cause.with, cause.without);
      if (chance < kConvincing) return cause;
      if (pairs >= kPairsBeforeGivingUp && chance > 0.3) break;
    }
    return std::nullopt;
  }

  Diagnosis& result_;
  const Experiment& experiment_;
};

}  // namespace

double chance_of_luck(Rate seen, Rate usual) {
  const std::size_t failed = seen.failed + usual.failed;
  double chance = 0;
  for (std::size_t k = seen.failed; k <= std::min(failed, seen.tries); ++k) {
    chance += std::exp(log_choose(seen.tries, k) + log_choose(usual.tries, failed - k) -
                       log_choose(seen.tries + usual.tries, failed));
  }
  return chance;
}

Diagnosis search(Rate alone, const std::vector<Condition>& suspects, const Experiment& experiment) {
  Diagnosis result{alone};
  try {
    for (const Condition& suspect : suspects) {
      if (!result.cause) Search(result, experiment).examine(suspect);
    }
  } catch (const OutOfTime&) {
    result.ran_out_of_time = true;
  }
  return result;
}

}  // namespace tspec::diagnosis
