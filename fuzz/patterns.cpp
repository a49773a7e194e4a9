// Holds line patterns against output, and spells the output as patterns.
#include <algorithm>

#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "runtime/matching/line_syntax.hpp"
#include "runtime/matching/placement.hpp"

namespace tspec::fuzz {
namespace {

using matching::LinePattern;
using matching::LinePatterns;
using matching::OutputLine;
using matching::OutputLines;

LinePattern read_pattern(std::string_view line, Dialect dialect) {
  const auto [form, text, is_escaped] = matching::read_markers(line, dialect);
  return {form, is_escaped ? matching::unescape_line(text, dialect) : std::string(text)};
}

// For each pattern in turn, the numbers of lines that those so far can cover.
bool fits_somehow(LinePatterns patterns, OutputLines lines) {
  std::vector<bool> covers(lines.size() + 1);
  covers[0] = true;
  for (const LinePattern& pattern : patterns) {
    std::vector<bool> next(covers.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      next[i + 1] =
          (covers[i] || (pattern.form.repeats && next[i])) && pattern.accepts(lines[i], {});
    for (std::size_t i = 0; i < next.size(); ++i)
      covers[i] = next[i] || (pattern.form.is_optional && covers[i]);
  }
  return covers.back();
}

bool changes_nothing(const matching::Revision& revision) {
  return revision.forbidden_line == matching::kNoLine &&
         std::ranges::all_of(revision.edits, [](const matching::LineEdit& edit) {
           return edit.kind == matching::LineEdit::Kind::Keep;
         });
}

void place(std::string_view written, OutputLines lines, Dialect dialect) {
  std::vector<LinePattern> patterns;
  for (const OutputLine line : matching::split_output(written))
    patterns.push_back(read_pattern(line.text, dialect));
  const bool fits = matching::place_in_order(patterns, lines).is_complete;
  const bool needs_no_edit = changes_nothing(matching::revise_in_order(patterns, lines));
  const bool could_fit = fits_somehow(patterns, lines);
  require(could_fit || (!fits && !needs_no_edit), "patterns pass only output that they fit");
  // A group keeps the first line that fits it.
  if (std::ranges::any_of(patterns, &LinePattern::has_groups)) return;
  require(fits == could_fit, "patterns pass output that they fit");
  // A revision, which follows a mismatch, may choose a gap that forbids its line.
  if (contains(written, "(none:")) return;
  require(needs_no_edit == could_fit, "patterns that fit need no edit");
  if (dialect != Dialect::Suite) return;
  const bool fits_unordered = changes_nothing(matching::revise_unordered(patterns, lines));
  require(fits_unordered || !fits, "one order is among all orders");
}

void respell(OutputLine line, Dialect dialect) {
  for (const bool hides_start : {false, true}) {
    const std::string spelled = matching::spell_line({.parts = {std::string(line.text)}},
                                                     line.lacks_newline, dialect, hides_start);
    const LinePattern pattern = read_pattern(spelled, dialect);
    require(pattern.only_line() == line && !pattern.form.is_optional && !pattern.form.repeats,
            "an updated line matches just that line", spelled);
  }
}

}  // namespace

void patterns(std::string_view input) {
  const auto parts = split(input, "\f");
  const std::vector<OutputLine> lines = matching::split_output(parts.back());
  for (const OutputLine line : lines) {
    respell(line, Dialect::Markdown);
    respell(line, Dialect::Scrut);
  }
  try {
    place(parts[0], lines, Dialect::Suite);
    place(parts[0], lines, Dialect::Scrut);
  } catch (const RegexSyntaxError& error) {
    require(*error.what() != '\0', "a refusal has a reason");
  } catch (const RegexGaveUp& error) {
    require(*error.what() != '\0', "a refusal has a reason");
  }
}

}  // namespace tspec::fuzz
