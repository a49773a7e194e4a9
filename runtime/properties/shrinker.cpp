#include "runtime/properties/shrinker.hpp"

#include <map>
#include <unordered_set>

#include "base/ranges.hpp"

namespace tspec {
namespace {

using Sequence = std::vector<Choice>;

// How far apart two things may be and still be changed together. It keeps passes linear.
constexpr std::size_t kReach = 12;

struct OutOfTime {};

Sequence without(Sequence choices, std::size_t begin, std::size_t end) {
  choices.erase(choices.begin() + static_cast<std::ptrdiff_t>(begin),
                choices.begin() + static_cast<std::ptrdiff_t>(end));
  return choices;
}

// Each pass walks by position, because every success replaces `best_` under it.
class Shrinker {
 public:
  Shrinker(Recording failing, const StillFails& still_fails, const std::function<bool()>& may_go_on)
      : best_(std::move(failing)), still_fails_(still_fails), may_go_on_(may_go_on) {}

  Shrunk run() {
    try {
      // The later passes try far more, so they wait until the first are stuck or only creep.
      for (int round = 1;; ++round) {
        const bool has_improved = improves({&Shrinker::hoist_descendants, &Shrinker::delete_items,
                                            &Shrinker::simplify_spans, &Shrinker::lower_choices});
        if (has_improved && round % 4 != 0) continue;
        if (!improves({&Shrinker::delete_runs, &Shrinker::lower_and_delete,
                       &Shrinker::delete_and_renumber, &Shrinker::swap_siblings,
                       &Shrinker::lower_equal_choices, &Shrinker::lower_pairs,
                       &Shrinker::hoist_strangers}) &&
            !has_improved && !improves({&Shrinker::delete_pairs}))
          break;
      }
    } catch (const OutOfTime&) {
      return {std::move(best_.choices), false};
    }
    return {std::move(best_.choices), true};
  }

 private:
  bool improves(std::initializer_list<void (Shrinker::*)()> passes) {
    const std::size_t before = successes_;
    for (const auto pass : passes) (this->*pass)();
    return successes_ != before;
  }

  void check_time() const {
    if (!may_go_on_()) throw OutOfTime{};
  }

  bool accepts(const Tape& tape) {
    check_time();
    std::uint64_t hash = tape.patch ? tape.patch->span + 1 : 0;
    for (const Choice choice : tape.choices) hash = mix(hash, choice);
    for (const Choice choice : tape.patch ? tape.patch->content : Sequence{})
      hash = mix(hash + 1, choice);
    if (!tried_.insert(hash).second) return false;
    const Recording* result = still_fails_(tape);
    if (!result || !is_simpler(result->choices, best_.choices)) return false;
    best_ = *result;
    ++successes_;
    return true;
  }

  bool accepts(Sequence choices) { return accepts(Tape{std::move(choices)}); }

  bool accepts_in(std::size_t span, Sequence content) {
    return content != content_of(span) &&
           accepts(
               Tape{best_.choices, Tape::Patch{span, std::move(content), best_.spans[span].end}});
  }

  Sequence slice(std::size_t begin, std::size_t end) const {
    return {best_.choices.data() + begin, best_.choices.data() + end};
  }
  Sequence content_of(std::size_t span) const {
    return slice(best_.spans[span].begin, best_.spans[span].end);
  }

  bool is_generator(std::size_t span) const {
    return span < best_.spans.size() && best_.spans[span].label >= kFirstGenerator;
  }

  bool is_inside(std::size_t inner, std::size_t outer) const {
    return inner < best_.spans.size() && best_.spans[inner].depth > best_.spans[outer].depth;
  }

  // The span after this one under the same parent, if it has the same label.
  std::optional<std::size_t> next_sibling(std::size_t span) const {
    std::size_t next = span + 1;
    while (is_inside(next, span)) ++next;
    const bool is_alike = next < best_.spans.size() &&
                          best_.spans[next].depth == best_.spans[span].depth &&
                          best_.spans[next].label == best_.spans[span].label;
    return is_alike ? std::optional(next) : std::nullopt;
  }

  // A subtree takes the place of a tree that holds it.
  void hoist_descendants() {
    for (std::size_t outer = 0; outer < best_.spans.size(); ++outer) {
      for (std::size_t inner = outer + 1; is_generator(outer) && is_inside(inner, outer); ++inner) {
        if (best_.spans[inner].label == best_.spans[outer].label &&
            accepts_in(outer, content_of(inner)))
          inner = outer;
      }
    }
  }

  // The same for a subtree of another GEN, which this one may reach by its first alternatives.
  void hoist_strangers() {
    for (std::size_t outer = 0; outer < best_.spans.size(); ++outer) {
      for (std::size_t inner = outer + 1; is_generator(outer) && is_inside(inner, outer); ++inner) {
        if (!is_generator(inner)) continue;
        Sequence content = content_of(inner);
        for (int zeros = 0; zeros < 3; ++zeros, content.insert(content.begin(), 0)) {
          if (accepts_in(outer, content)) return;
        }
      }
    }
  }

  // Takes twice as many items at once for as long as that works.
  void delete_items() {
    for (std::size_t span = 0, count = 1; span < best_.spans.size();) {
      std::size_t last = span;
      for (std::size_t i = 1; i < count; ++i) last = next_sibling(last).value_or(last);
      if (best_.spans[span].label == kItemLabel &&
          accepts(without(best_.choices, best_.spans[span].begin, best_.spans[last].end))) {
        count *= 2;
      } else if (count > 1) {
        count = 1;
      } else {
        ++span;
      }
    }
  }

  // The simplest value; else the simplest of an alternative up to this one; else an earlier
  // alternative with the same parts.
  void simplify_spans() {
    for (std::size_t span = 0; span < best_.spans.size(); ++span) {
      const Sequence content = content_of(span);
      if (std::ranges::all_of(content, [](Choice choice) { return choice == 0; })) continue;
      if (best_.spans[span].label == kItemLabel ? accepts_in(span, {1}) : accepts_in(span, {}))
        continue;
      if (!is_generator(span)) continue;
      Sequence kept = content;
      for (kept[0] = 0; kept[0] <= std::min<Choice>(content[0], 64); ++kept[0]) {
        if (accepts_in(span, {kept[0]}) || accepts_in(span, kept)) break;
      }
    }
  }

  // Finds a small number for which `accepts_value` holds. Filters leave gaps, so beside halving it
  // tries the first few numbers and the last few.
  void minimise(Choice start, const std::function<bool(Choice)>& accepts_value) {
    constexpr Choice kFew = 4;
    for (Choice value = 0; value < std::min(start, kFew); ++value) {
      if (accepts_value(value)) return;
    }
    for (Choice low = kFew, high = start; low < high;) {
      const Choice middle = low + (high - low) / 2;
      std::optional<Choice> found;
      for (Choice value = middle; value < std::min(high, middle + kFew) && !found; ++value) {
        if (accepts_value(value)) found = value;
        // Gaps are worth probing only while there is little else to try.
        if (best_.choices.size() > 2 * kReach) break;
      }
      high = found.value_or(high);
      if (!found) low = middle + 1;
    }
  }

  bool accepts_with(const std::vector<std::pair<std::size_t, Choice>>& changes) {
    Sequence choices = best_.choices;
    for (const auto& [position, value] : changes) {
      if (position >= choices.size()) return false;
      choices[position] = value;
    }
    return accepts(std::move(choices));
  }

  // A choice that was forced has the bound 0.
  bool can_lower(std::size_t position) const {
    return position < best_.choices.size() && best_.choices[position] > 0 &&
           best_.bounds[position] > 0;
  }

  void lower_choices() {
    for (std::size_t i = 0; i < best_.choices.size(); ++i) {
      if (can_lower(i))
        minimise(best_.choices[i], [&](Choice value) { return accepts_with({{i, value}}); });
      // From 2 to -1: a smaller magnitude with the other sign.
      const bool has_sign =
          i + 1 < best_.choices.size() && best_.bounds[i + 1] == 1 && best_.bounds[i] > 1;
      if (has_sign && can_lower(i)) {
        minimise(best_.choices[i],
                 [&](Choice value) { return accepts_with({{i, value}, {i + 1, 1}}); });
      }
    }
  }

  // Deleting the end of one list and the start of the next joins them.
  void delete_runs() {
    for (std::size_t length = 4; length > 0; --length) {
      for (std::size_t i = 0; i + length <= best_.choices.size();) {
        if (!accepts(without(best_.choices, i, i + length))) ++i;
      }
    }
  }

  // For a length that is drawn before the items: one less, and one item gone.
  void lower_and_delete() {
    for (std::size_t i = 0; i < best_.choices.size(); ++i) {
      check_time();
      std::size_t tries = 0;
      for (std::size_t span = 0; span < best_.spans.size() && can_lower(i) && tries < kReach;) {
        const ChoiceSpan part = best_.spans[span];
        if (part.begin > i && part.end > part.begin) {
          Sequence choices = without(best_.choices, part.begin, part.end);
          --choices[i];
          if (accepts(std::move(choices))) continue;
          ++tries;
        }
        ++span;
      }
    }
  }

  // For items that refer to each other by position: one gone, and the numbers around it one less.
  void delete_and_renumber() {
    for (std::size_t span = 0; span < best_.spans.size(); ++span) {
      const ChoiceSpan item = best_.spans[span];
      if (item.label != kItemLabel) continue;
      Sequence all = best_.choices;
      std::vector<Sequence> tries;
      for (const ChoiceSpan& value : best_.spans) {
        const bool is_number = value.label == kValueLabel || value.label == kVariableLabel;
        if (!is_number || !can_lower(value.begin) || all[value.begin] != best_.choices[value.begin])
          continue;
        --all[value.begin];
        if (value.begin >= item.end && tries.size() < kReach)
          --tries.emplace_back(best_.choices)[value.begin];
      }
      tries.push_back(std::move(all));
      if (std::ranges::any_of(tries, [&](const Sequence& each) {
            return accepts(without(each, item.begin, item.end));
          }))
        --span;
    }
  }

  // For two items that undo each other, such as a push and a pop.
  void delete_pairs() {
    for (std::size_t first = 0; first < best_.spans.size(); ++first) {
      check_time();
      auto second = best_.spans[first].label == kItemLabel ? next_sibling(first) : std::nullopt;
      for (std::size_t i = 0; second && i < kReach && best_.spans.size() < 40 * kReach;
           ++i, second = next_sibling(*second)) {
        const ChoiceSpan a = best_.spans[first];
        const ChoiceSpan b = best_.spans[*second];
        if (accepts(without(without(best_.choices, b.begin, b.end), a.begin, a.end))) return;
      }
    }
  }

  void swap_siblings() {
    for (std::size_t first = 0; first < best_.spans.size(); ++first) {
      check_time();
      auto second = next_sibling(first);
      for (std::size_t i = 0; second && i < kReach; ++i, second = next_sibling(*second)) {
        const ChoiceSpan a = best_.spans[first];
        const ChoiceSpan b = best_.spans[*second];
        Sequence swapped = slice(0, a.begin);
        for (const Sequence& part : {content_of(*second), slice(a.end, b.begin), content_of(first),
                                     slice(b.end, best_.choices.size())}) {
          swapped.insert(swapped.end(), part.begin(), part.end());
        }
        if (is_simpler(swapped, best_.choices) && accepts(std::move(swapped))) break;
      }
    }
  }

  // For failures that need equal values.
  void lower_equal_choices() {
    std::map<std::pair<Choice, Choice>, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < best_.choices.size(); ++i) {
      if (can_lower(i) && best_.bounds[i] > 1)
        groups[{best_.choices[i], best_.bounds[i]}].push_back(i);
    }
    for (const auto& group : groups) {
      if (group.second.size() < 2) continue;
      minimise(group.first.first, [&](Choice value) {
        return accepts_with(mapped(group.second, [&](auto at) { return std::pair(at, value); }));
      });
    }
  }

  // For failures that need a certain difference, or a certain sum.
  void lower_pairs() {
    for (std::size_t i = 0; i < best_.choices.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(i + kReach, best_.choices.size()); ++j) {
        for (const bool keeps_sum : {false, true}) {
          if (!can_lower(i) || j >= best_.choices.size() || best_.bounds[i] < 2 ||
              best_.bounds[j] < 2)
            break;
          const Choice a = best_.choices[i];
          const Choice b = best_.choices[j];
          const Choice most = std::min(a, keeps_sum ? best_.bounds[j] - b : b);
          const auto accepts_shift = [&](Choice by) {
            return accepts_with({{i, a - by}, {j, keeps_sum ? b + by : b - by}});
          };
          if (most > 0 && (accepts_shift(most) || accepts_shift(1))) {
            minimise(most, [&](Choice left) { return accepts_shift(most - left); });
          }
        }
      }
    }
  }

  Recording best_;
  const StillFails& still_fails_;
  const std::function<bool()>& may_go_on_;
  std::unordered_set<std::uint64_t> tried_;
  std::size_t successes_ = 0;
};

}  // namespace

bool is_simpler(const std::vector<Choice>& a, const std::vector<Choice>& b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

Shrunk shrink(Recording failing, const StillFails& still_fails,
              const std::function<bool()>& may_go_on) {
  return Shrinker(std::move(failing), still_fails, may_go_on).run();
}

}  // namespace tspec
