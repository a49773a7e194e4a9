// Every generator makes its value from a sequence of numbers, in which 0 is the simplest. Shrinking
// and replaying work on that sequence alone, so they need to know nothing of the generators.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/arena.hpp"
#include "runtime/properties/random.hpp"

namespace tspec {

using Choice = std::uint64_t;

// Identifies what a span of choices generated. Each GEN has its own, from kFirstGenerator on.
using Label = std::int64_t;
inline constexpr Label kValueLabel = 0;    // one number
inline constexpr Label kItemLabel = 1;     // the choice to continue a list, and its item
inline constexpr Label kListEndLabel = 2;  // the choice to end a list
inline constexpr Label kVariableLabel = 3;
inline constexpr Label kFirstGenerator = 4;

struct ChoiceSpan {
  Label label;
  std::size_t begin;
  std::size_t end;
  std::size_t depth;
};

// A number or a text of an example, as a fuzzer may change it.
struct DrawnValue {
  std::size_t begin;  // its choices
  std::size_t end;
  bool is_number;
  std::string bytes;
  // Those that give the nearest value that the generator has.
  std::function<std::vector<Choice>(std::string_view bytes)> choices_for;
};

std::string bytes_of_number(std::int64_t number);
std::int64_t number_of_bytes(std::string_view bytes);

// The choices made in one replay. Spans are sorted by their start.
struct Recording {
  std::vector<Choice> choices;
  std::vector<Choice> bounds;
  std::vector<ChoiceSpan> spans;
  std::vector<DrawnValue> values;  // only on request
};

// A sequence of choices to replay. Reading past its end gives zeros.
struct Tape {
  // Gives one span other choices, and zeros after them, without shifting what follows it.
  struct Patch {
    std::size_t span;
    std::vector<Choice> content;
    std::size_t resume;
  };

  std::vector<Choice> choices;
  std::optional<Patch> patch;
};

// Discards the example: these choices cannot produce a valid one. It is not a test failure.
class Rejection : public EvaluationError {
 public:
  using EvaluationError::EvaluationError;
};

class Choices {
 public:
  // Lists with no `max` get very long only now and then in a long search.
  void start_random(std::uint64_t seed, bool is_deep = false);
  // The tape must outlive the example.
  void start_replay(const Tape& tape, bool records_values = false);

  // Only a replay has bounds and spans.
  const Recording& recording() const { return made_; }
  // Closes the spans that an evaluation error left open.
  void close_all() { close_to(0); }
  void close_to(std::size_t depth);
  std::size_t depth() const { return open_.size(); }

  bool records_values() const { return records_values_; }
  void record(DrawnValue value) { made_.values.push_back(std::move(value)); }

  bool is_random() const { return tape_ == nullptr; }
  Random& random() { return random_; }

  // A number up to `bound`: `fresh` in a random example, else the next on the tape.
  Choice take(Choice bound, Choice fresh) {
    if (made_.choices.size() == kMostChoices) reject_as_too_large();
    if (tape_) {
      fresh = std::min(read(), bound);
      made_.bounds.push_back(bound);
    }
    made_.choices.push_back(fresh);
    return fresh;
  }
  Choice uniform(Choice bound) { return take(bound, random_.up_to(bound)); }
  // Overwrites the last recorded choice with the value that was actually used.
  Choice settle(Choice choice) { return made_.choices.back() = choice; }

  void open(Label label);
  void close();
  // Forgets what was chosen in the open span, so that it can be tried again. False if it should not
  // be: in a replay, or after many tries.
  bool start_over();

  // Opens the span of a list's next item, or returns false at its end.
  bool wants_item(std::int64_t count, std::int64_t least, std::int64_t most);
  // Closes that span. An item that was not kept leaves no choices in a random example.
  void end_item(bool was_kept);

  // The same as wants_item for the next action, which a random example takes whenever it may.
  bool wants_action(bool may_go_on);
  // A replay may give one that is not possible.
  std::size_t pick_action(std::span<const std::int64_t> weights,
                          const std::vector<bool>& is_possible);

  // One of a GEN's alternatives. Those from `first_recursive` on lead back to a GEN, and are left
  // out once the value is large enough.
  std::size_t pick(std::span<const std::int64_t> weights, std::size_t first_recursive);

  // Numbers drawn lately, which are worth drawing again because equal values find bugs.
  std::array<std::int64_t, 4> recent{};

 private:
  static constexpr std::size_t kMostChoices = 1 << 20;

  struct Open {
    Label label;
    std::size_t begin;
    std::size_t span;
    int tries;
  };

  void reset();
  Choice read();
  bool is_large_enough() const;
  bool goes_on(bool is_forced, bool is_possible, bool is_wanted);
  double usual_length(std::int64_t room) const;
  [[noreturn]] static void reject_as_too_large();

  Recording made_;
  std::vector<Open> open_;
  int generator_depth_ = 0;
  int list_depth_ = 0;
  int generator_calls_ = 0;  // under the outermost GEN
  int refused_items_ = 0;    // consecutive

  Random random_;
  int size_ = 0;  // size parameter of this random example
  bool is_huge_ = false;
  bool records_values_ = false;

  const Tape* tape_ = nullptr;
  std::size_t position_ = 0;
  std::optional<std::size_t> patch_position_;  // while inside the patched span
};

}  // namespace tspec
