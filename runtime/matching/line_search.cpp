#include "runtime/matching/line_search.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::matching {
namespace {

enum class Indent { AsWritten, Shifted };

// A line as a change to the indentation of the last line that was not blank: drop so many
// characters of it, then add `rest`. Shifting a whole block changes only its first step.
struct Step {
  std::size_t dropped = 0;
  std::string_view rest;

  bool operator==(const Step&) const = default;
};

class StepMaker {
 public:
  explicit StepMaker(Indent indent) : indent_(indent) {}

  Step next(std::string_view line) {
    if (indent_ == Indent::AsWritten || line.empty()) return {0, line};
    const std::size_t kept = common_prefix_length(previous_, line);
    const Step step{previous_.size() - kept, line.substr(kept)};
    previous_ = indentation(line);
    return step;
  }

 private:
  Indent indent_;
  std::string_view previous_;
};

// Knuth-Morris-Pratt, because trying each line in turn is quadratic on repetitive output.
class StepMatcher {
 public:
  explicit StepMatcher(std::vector<Step> steps)
      : steps_(std::move(steps)), fallback_(steps_.size() + 1) {
    for (std::size_t length = 2; length <= steps_.size(); ++length) {
      fallback_[length] = extend(fallback_[length - 1], steps_[length - 1]);
    }
  }

  // Whether the steps so far end with all the wanted ones.
  bool completes(const Step& step) {
    if (steps_.empty()) return true;
    matched_ = extend(matched_ == steps_.size() ? fallback_[matched_] : matched_, step);
    return matched_ == steps_.size();
  }

 private:
  std::size_t extend(std::size_t matched, const Step& step) const {
    while (steps_[matched] != step) {
      if (matched == 0) return 0;
      matched = fallback_[matched];
    }
    return matched + 1;
  }

  std::vector<Step> steps_;
  std::vector<std::size_t> fallback_;
  std::size_t matched_ = 0;
};

std::optional<std::size_t> find_run(std::string_view output,
                                    const std::vector<std::string_view>& wanted, Indent indent) {
  std::vector<Step> later_steps;
  StepMaker wanted_steps(indent);
  for (std::size_t i = 1; i < wanted.size(); ++i) {
    later_steps.push_back(wanted_steps.next(wanted[i]));
  }
  StepMatcher later_lines(std::move(later_steps));

  StepMaker steps(indent);
  std::string_view rest = output;
  std::string_view trailing = output;  // starts where a run that ends at this line would
  for (std::size_t seen = 1; !rest.empty(); ++seen) {
    const bool complete = later_lines.completes(steps.next(trim_end(take_line(rest))));
    if (seen < wanted.size()) continue;
    const std::string_view first = take_line(trailing);
    if (complete && trim(first) == wanted.front()) return first.data() - output.data();
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> wanted_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(trim(text), "\n");
  for (std::string_view& line : lines) line = trim_end(line);
  return lines;
}

std::optional<std::size_t> find_lines(std::string_view output,
                                      const std::vector<std::string_view>& wanted) {
  if (!find_text(output, wanted.front())) return std::nullopt;
  const auto as_written = find_run(output, wanted, Indent::AsWritten);
  if (wanted.size() == 1) return as_written;
  const auto shifted = find_run(output, wanted, Indent::Shifted);
  if (as_written && shifted) return std::min(*as_written, *shifted);
  return as_written ? as_written : shifted;
}

}  // namespace tspec::matching
