// Line patterns, held against searches that try every way.
#include "runtime/matching/placement.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "runtime/matching/line_syntax.hpp"

namespace tspec::matching {
namespace {

using Patterns = std::vector<LinePattern>;

LinePattern pattern_of(std::string_view line) {
  const MarkedLine marked =
      read_markers(line, line.starts_with("...") ? Dialect::Suite : Dialect::Scrut);
  return {marked.form, std::string(marked.text)};
}

struct Case {
  Case(std::mt19937& random, bool may_repeat) {
    constexpr std::array kPatterns = {
        "a",     "a",        "b",         "c",          "...",   "... (none: c)",
        "a (?)", "? (glob)", "[ab] (re)", "[bc] (re?)", "a (+)", "[ab] (re*)"};
    constexpr std::array kLines = {"a", "a", "b", "c"};
    for (std::size_t count = random() % 7; count > 0; --count) {
      const char* line = kPatterns.at(random() % (kPatterns.size() - (may_repeat ? 0 : 2)));
      patterns.push_back(pattern_of(line));
      text.append(line).append("\n");
    }
    text += "against ";
    for (std::size_t count = random() % 7; count > 0; --count) {
      lines.push_back({kLines.at(random() % kLines.size())});
      text += lines.back().text;
    }
  }

  Patterns patterns;
  std::vector<OutputLine> lines;
  std::string text;
};

bool fits_in_order(LinePatterns patterns, OutputLines lines, bool has_one = false) {
  if (patterns.empty()) return lines.empty();
  const LineForm form = patterns[0].form;
  if ((form.is_optional || has_one) && fits_in_order(patterns.subspan(1), lines)) return true;
  return !lines.empty() && (form.repeats || !has_one) && patterns[0].accepts(lines[0], {}) &&
         fits_in_order(patterns, lines.subspan(1), true);
}

bool fits_in_any_order(const Patterns& patterns, OutputLines lines, unsigned used = 0) {
  const auto accepts = [&](const LinePattern& each) { return each.accepts(lines[0], {}); };
  bool has_gap = false;
  bool is_allowed = true;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    const bool is_free = (used >> i & 1) == 0;
    if (lines.empty()) {
      if (is_free && !patterns[i].form.is_optional) return false;
    } else if (patterns[i].is_gap()) {
      has_gap = true;
      is_allowed &= accepts(patterns[i]);
    } else if (is_free && accepts(patterns[i]) &&
               fits_in_any_order(patterns, lines.subspan(1), used | 1U << i)) {
      return true;
    }
  }
  return lines.empty() ||
         (has_gap && is_allowed && fits_in_any_order(patterns, lines.subspan(1), used));
}

Patterns revised(LinePatterns patterns, OutputLines lines, const Revision& revision) {
  Patterns result;
  for (const LineEdit& edit : revision.edits) {
    if (edit.kind == LineEdit::Kind::Keep) {
      result.push_back(patterns[edit.pattern]);
    } else if (edit.kind != LineEdit::Kind::Remove) {
      result.emplace_back(LineForm{}, std::string(lines[edit.line].text));
    }
  }
  return result;
}

bool keeps_all(const Revision& revision) {
  return std::ranges::all_of(
      revision.edits, [](const LineEdit& edit) { return edit.kind == LineEdit::Kind::Keep; });
}

TEST(Placement, InOrderFindsAWayIfThereIsOne) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    const Case tried(random, true);
    const bool fits = fits_in_order(tried.patterns, tried.lines);
    ASSERT_EQ(place_in_order(tried.patterns, tried.lines).is_complete, fits) << tried.text;
    const Revision revision = revise_in_order(tried.patterns, tried.lines);
    if (revision.forbidden_line != kNoLine) continue;
    ASSERT_EQ(keeps_all(revision), fits) << tried.text;
    ASSERT_TRUE(fits_in_order(revised(tried.patterns, tried.lines, revision), tried.lines))
        << tried.text;
  }
}

TEST(Placement, InAnyOrderFindsAWayIfThereIsOne) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    const Case tried(random, false);
    const Revision revision = revise_unordered(tried.patterns, tried.lines);
    ASSERT_EQ(keeps_all(revision), fits_in_any_order(tried.patterns, tried.lines)) << tried.text;
    ASSERT_TRUE(fits_in_any_order(revised(tried.patterns, tried.lines, revision), tried.lines))
        << tried.text;
  }
}

TEST(Placement, RevisesWhatIsTooLargeToAlignExactly) {
  std::mt19937 random(1);
  std::vector<std::string> texts;
  Patterns patterns;
  for (int i = 0; i < 3000; ++i) {
    const std::string number = std::to_string(i);
    texts.push_back(random() % 50 == 0 ? "changed" : number);
    const bool is_literal = i > 2000 && i % 3 == 0;
    patterns.push_back(pattern_of(is_literal     ? number
                                  : i % 100 == 7 ? "..."
                                                 : number + "* (glob)"));
  }
  std::vector<OutputLine> lines(texts.size());
  std::ranges::transform(texts, lines.begin(),
                         [](const std::string& text) { return OutputLine{text}; });
  const Revision revision = revise_in_order(patterns, lines);
  EXPECT_TRUE(place_in_order(revised(patterns, lines, revision), lines).is_complete);
  EXPECT_GT(std::ranges::count(revision.edits, LineEdit::Kind::Keep, &LineEdit::kind), 2850);
}

}  // namespace
}  // namespace tspec::matching
