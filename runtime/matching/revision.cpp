// Aligns patterns with output that they no longer match, for the diff and for --update.
#include <algorithm>

#include "runtime/matching/diff.hpp"
#include "runtime/matching/placement.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::matching {
namespace {

using enum LineEdit::Kind;

constexpr std::size_t kMostCells = 250'000;
constexpr std::size_t kLookAhead = 20;

// Ranges of patterns and lines.
struct Area {
  std::size_t pattern;
  std::size_t patterns_end;
  std::size_t line;
  std::size_t lines_end;

  std::size_t patterns() const { return patterns_end - pattern; }
  std::size_t lines() const { return lines_end - line; }
};

class Reviser {
 public:
  Reviser(LinePatterns patterns, OutputLines lines, const Groups& known)
      : patterns_(patterns), lines_(lines), known_(known) {}

  Revision revise() {
    const Area all{0, patterns_.size(), 0, lines_.size()};
    is_small(all) ? align_exactly(all) : align_between_literals();
    for (const LineEdit& edit : revision_.edits) {
      if (edit.kind == Keep && edit.line != kNoLine)
        patterns_[edit.pattern].bind(lines_[edit.line], revision_.groups);
    }
    return std::move(revision_);
  }

 private:
  enum class Move : char { Match, Repeat, Leave, Skip, Add, Replace };

  static bool is_small(Area area) {
    return (area.patterns() + 1) * (area.lines() + 1) <= kMostCells;
  }

  bool fits(std::size_t pattern, std::size_t line) const {
    return patterns_[pattern].is_gap() || patterns_[pattern].accepts(lines_[line], known_);
  }

  void add(LineEdit::Kind kind, std::size_t pattern, std::size_t line = kNoLine) {
    revision_.edits.push_back({kind, pattern, line});
  }
  void skip(std::size_t pattern) {
    add(patterns_[pattern].form.is_optional ? Keep : Remove, pattern);
  }

  // A line that a repeating pattern takes needs no edit.
  void absorb(std::size_t pattern, std::size_t line) {
    if (revision_.forbidden_line == kNoLine && !patterns_[pattern].accepts(lines_[line], known_))
      revision_.forbidden_line = line;
  }

  // The edit distance, in which to lose a pattern costs more than to lose a literal line.
  std::vector<Move> cheapest_moves(Area area) const {
    const std::size_t width = area.lines() + 1;
    std::vector<Move> moves((area.patterns() + 1) * width, Move::Add);
    std::vector<float> below(width);
    std::vector<float> costs(width);
    for (std::size_t j = 0; j < width; ++j) costs[j] = static_cast<float>(area.lines() - j);
    for (std::size_t i = area.patterns(); i-- > 0;) {
      below.swap(costs);
      const LinePattern& pattern = patterns_[area.pattern + i];
      const float loss =
          pattern.form.kind == LineForm::Kind::Literal && !pattern.has_groups() ? 2 : 3;
      for (std::size_t j = width; j-- > 0;) {
        costs[j] = below[j] + (pattern.form.is_optional ? 0 : loss);
        moves[i * width + j] = Move::Skip;
        const auto consider = [&](Move move, float cost) {
          if (cost >= costs[j]) return;
          costs[j] = cost;
          moves[i * width + j] = move;
        };
        if (j == area.lines()) continue;
        if (fits(area.pattern + i, area.line + j)) {
          consider(pattern.form.repeats ? Move::Leave : Move::Match, below[j + 1]);
          if (pattern.form.repeats) consider(Move::Repeat, costs[j + 1]);
        } else if (!pattern.form.is_optional) {
          const float shared = likeness(pattern.text, lines_[area.line + j].text);
          consider(Move::Replace, below[j + 1] + loss - (1 + shared) / 4);
        }
        consider(Move::Add, costs[j + 1] + 1);
      }
    }
    return moves;
  }

  void align_exactly(Area area) {
    const std::vector<Move> moves = cheapest_moves(area);
    std::size_t pattern = area.pattern;
    std::size_t line = area.line;
    std::size_t repeats = 0;
    while (pattern < area.patterns_end || line < area.lines_end) {
      const Move move = moves[(pattern - area.pattern) * (area.lines() + 1) + line - area.line];
      // A new line goes above the pattern, and so parts it from the lines that it had taken.
      for (; move == Move::Add && repeats > 0; --repeats) add(Add, pattern, line - repeats);
      repeats = move == Move::Repeat ? repeats + 1 : 0;
      switch (move) {
        case Move::Match: add(Keep, pattern++, line++); break;
        case Move::Repeat: absorb(pattern, line++); break;
        case Move::Skip: skip(pattern++); break;
        case Move::Add: add(Add, pattern, line++); break;
        case Move::Replace: add(Replace, pattern++, line++); break;
        case Move::Leave: absorb(pattern, line++); add(Keep, pattern++);
      }
    }
  }

  // For what is too large for that: each pattern takes the next line that fits, if one is near.
  void align_greedily(Area area) {
    std::optional<std::size_t> gap;
    std::size_t line = area.line;
    const auto pass_over = [&](std::size_t pattern, std::size_t end) {
      for (; line < end; ++line) gap ? absorb(*gap, line) : add(Add, pattern, line);
    };
    for (std::size_t pattern = area.pattern; pattern < area.patterns_end; ++pattern) {
      if (patterns_[pattern].is_gap()) {
        add(Keep, *(gap = pattern));
        continue;
      }
      const std::size_t end = std::min(area.lines_end, gap ? kNoLine : line + kLookAhead);
      std::size_t found = line;
      for (; found < end && !fits(pattern, found); ++found) limit_.step();
      if (found < end) {
        pass_over(pattern, found);
        add(Keep, pattern, line++);
        while (patterns_[pattern].form.repeats && line < area.lines_end && fits(pattern, line))
          ++line;
      } else if (patterns_[pattern].form.is_optional || line == area.lines_end) {
        skip(pattern);
        continue;
      } else {
        if (gap) pass_over(pattern, most_like(pattern, line, area.lines_end));
        add(Replace, pattern, line++);
      }
      gap.reset();
    }
    pass_over(area.patterns_end, area.lines_end);
  }

  std::size_t most_like(std::size_t pattern, std::size_t begin, std::size_t end) const {
    return std::ranges::max_element(lines_.begin() + static_cast<std::ptrdiff_t>(begin),
                                    lines_.begin() + static_cast<std::ptrdiff_t>(end), {},
                                    [&](const OutputLine& line) {
                                      return likeness(patterns_[pattern].text, line.text);
                                    }) -
           lines_.begin();
  }

  void align_between_literals() {
    std::vector<std::string_view> wanted;
    std::vector<std::string_view> found;
    // No line of output holds a newline.
    for (const LinePattern& pattern : patterns_)
      wanted.emplace_back(pattern.form.kind == LineForm::Kind::Literal ? pattern.text
                                                                       : std::string_view("\n"));
    for (const OutputLine& line : lines_) found.push_back(line.text);
    Area area{};
    const auto align = [&] { is_small(area) ? align_exactly(area) : align_greedily(area); };
    for (const char sign : edit_script(wanted, found).signs) {
      if (sign == ' ' && fits(area.patterns_end, area.lines_end)) {
        if (area.patterns() + area.lines() > 0) align();
        add(Keep, area.patterns_end, area.lines_end);
        area.pattern = area.patterns_end + 1;
        area.line = area.lines_end + 1;
      }
      area.patterns_end += sign == '+' ? 0 : 1;
      area.lines_end += sign == '-' ? 0 : 1;
    }
    align();
  }

  LinePatterns patterns_;
  OutputLines lines_;
  const Groups& known_;
  WorkLimit limit_{kLookAhead * (patterns_.size() + lines_.size())};
  Revision revision_;
};

}  // namespace

float likeness(std::string_view one, std::string_view other) {
  const std::size_t start = common_prefix_length(one, other);
  const auto end = static_cast<std::size_t>(
      std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin());
  return static_cast<float>(std::min({start + end, one.size(), other.size()})) /
         static_cast<float>(std::max(one.size(), other.size()) + 1);
}

Revision revise_in_order(LinePatterns patterns, OutputLines lines) {
  constexpr int kMostRounds = 4;
  // A line that uses a group can fit only once that group is bound.
  Revision revision;
  for (int round = 0; round < kMostRounds; ++round) {
    const Groups known = revision.groups;
    revision = Reviser(patterns, lines, known).revise();
    if (revision.groups == known) break;
  }
  return revision;
}

}  // namespace tspec::matching
