// Pairs patterns with lines in any order: a maximum matching in a bipartite graph.
#include <algorithm>
#include <list>
#include <unordered_map>

#include "runtime/matching/placement.hpp"

namespace tspec::matching {
namespace {

class Pairing {
 public:
  Pairing(LinePatterns patterns, OutputLines lines) : patterns_(patterns), lines_(lines) {}

  Revision revise() {
    pair_literals();
    pair_greedily();
    for (std::size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
      if (is_owed(pattern)) find_line_for(pattern);
    }
    Revision revision;
    std::vector<std::size_t> left_over;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (pattern_of_[line] != kNoLine || is_absorbed(line) || find_pattern_for(line)) continue;
      left_over.push_back(line);
      if (is_forbidden(line)) revision.forbidden_line = std::min(revision.forbidden_line, line);
    }
    // What a gap takes may be the line that a pattern has become.
    for (std::size_t pattern = 0;
         pattern < patterns_.size() && !gaps_.empty() && revision.forbidden_line == kNoLine;
         ++pattern) {
      if (const auto line = is_owed(pattern) ? most_like(pattern) : std::nullopt)
        left_over.push_back(*line);
    }
    auto next = left_over.begin();
    for (std::size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
      const std::size_t line = line_of_[pattern];
      if (line != kNoLine) patterns_[pattern].bind(lines_[line], revision.groups);
      revision.edits.push_back(!is_owed(pattern) ? LineEdit{LineEdit::Kind::Keep, pattern, line}
                               : next == left_over.end()
                                   ? LineEdit{LineEdit::Kind::Remove, pattern, kNoLine}
                                   : LineEdit{LineEdit::Kind::Replace, pattern, *next++});
    }
    for (; next != left_over.end(); ++next)
      revision.edits.push_back({LineEdit::Kind::Add, patterns_.size(), *next});
    return revision;
  }

 private:
  bool is_owed(std::size_t pattern) const {
    return line_of_[pattern] == kNoLine && !patterns_[pattern].form.is_optional;
  }
  bool fits(std::size_t pattern, std::size_t line) {
    limit_.step();
    return patterns_[pattern].accepts(lines_[line], {});
  }
  bool is_forbidden(std::size_t line) {
    return std::ranges::any_of(gaps_, [&](std::size_t gap) { return !fits(gap, line); });
  }
  bool is_absorbed(std::size_t line) { return !gaps_.empty() && !is_forbidden(line); }

  // Among the lines without a pattern, which it then no longer is.
  std::optional<std::size_t> most_like(std::size_t pattern) {
    const auto best = std::ranges::max_element(open_lines_, {}, [&](std::size_t line) {
      limit_.step();
      return pattern_of_[line] == kNoLine ? likeness(patterns_[pattern].text, lines_[line].text)
                                          : -1;
    });
    if (best == open_lines_.end() || pattern_of_[*best] != kNoLine) return std::nullopt;
    pattern_of_[*best] = pattern;
    return *best;
  }

  void pair(std::size_t pattern, std::size_t line) {
    line_of_[pattern] = line;
    pattern_of_[line] = pattern;
  }

  // Equal lines can stand in for each other, so these pairs never need to change.
  void pair_literals() {
    std::unordered_map<std::string_view, std::vector<std::size_t>> equal_lines;
    for (std::size_t line = lines_.size(); line-- > 0;) {
      if (!lines_[line].lacks_newline) equal_lines[lines_[line].text].push_back(line);
    }
    for (std::size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
      const auto wanted = patterns_[pattern].only_line();
      if (!wanted || wanted->lacks_newline || patterns_[pattern].form.is_optional) {
        (patterns_[pattern].is_gap() ? gaps_ : movable_).push_back(pattern);
      } else if (auto& equal = equal_lines[wanted->text]; !equal.empty()) {
        pair(pattern, equal.back());
        equal.pop_back();
      }
    }
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (pattern_of_[line] == kNoLine) open_lines_.push_back(line);
    }
  }

  void pair_greedily() {
    std::list<std::size_t> free(open_lines_.begin(), open_lines_.end());
    for (const std::size_t pattern : movable_) {
      if (patterns_[pattern].form.is_optional) continue;
      const auto found = std::ranges::find_if(free, [&](auto line) { return fits(pattern, line); });
      if (found == free.end()) continue;
      pair(pattern, *found);
      free.erase(found);
    }
  }

  // Breadth-first search for an alternating path from `start`, on one side of the graph, over the
  // `others` on the far side, to one that `is_end`. If there is one, shifts the pairs along it.
  static bool augment(std::size_t start, const std::vector<std::size_t>& others,
                      std::vector<std::size_t>& partner_of_own,
                      std::vector<std::size_t>& partner_of_other, const auto& is_edge,
                      const auto& is_end) {
    std::unordered_map<std::size_t, std::size_t> reached_from;
    std::vector<std::size_t> queue = {start};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (std::size_t other : others) {
        if (reached_from.contains(other) || !is_edge(queue[i], other)) continue;
        reached_from[other] = queue[i];
        const std::size_t holder = partner_of_other[other];
        if (holder != kNoLine && !is_end(holder)) {
          queue.push_back(holder);
          continue;
        }
        if (holder != kNoLine) partner_of_own[holder] = kNoLine;
        while (other != kNoLine) {
          partner_of_other[other] = reached_from[other];
          other = std::exchange(partner_of_own[reached_from[other]], other);
        }
        return true;
      }
    }
    return false;
  }

  void find_line_for(std::size_t pattern) {
    if (!std::ranges::binary_search(movable_, pattern)) return;
    augment(
        pattern, open_lines_, line_of_, pattern_of_,
        [&](std::size_t own, std::size_t line) { return fits(own, line); },
        [](std::size_t /*holder*/) { return false; });
  }

  // A line that a gap would take can give its pattern up.
  bool find_pattern_for(std::size_t line) {
    return augment(
        line, movable_, pattern_of_, line_of_,
        [&](std::size_t own, std::size_t pattern) { return fits(pattern, own); },
        [&](std::size_t holder) { return is_absorbed(holder); });
  }

  LinePatterns patterns_;
  OutputLines lines_;
  WorkLimit limit_{patterns_.size() + lines_.size()};
  std::vector<std::size_t> line_of_ = std::vector(patterns_.size(), kNoLine);
  std::vector<std::size_t> pattern_of_ = std::vector(lines_.size(), kNoLine);
  std::vector<std::size_t> gaps_;
  std::vector<std::size_t> movable_;     // the patterns that pair_literals() has left
  std::vector<std::size_t> open_lines_;  // likewise
};

}  // namespace

Revision revise_unordered(LinePatterns patterns, OutputLines lines) {
  return Pairing(patterns, lines).revise();
}

}  // namespace tspec::matching
