#include "runtime/attempt/expected_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/line_search.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::steps {
namespace {

using namespace matching;
using Kind = LineForm::Kind;

std::string rendered(Execution& execution, const op::ExpectedLine& line) {
  std::string text;
  const Formula* empty = nullptr;
  for (const Piece& piece : line.text.pieces) {
    const std::string value = execution.evaluator().render(Piece{"", piece.value});
    if (piece.value && value.empty()) empty = piece.value;
    text += line.form.kind == Kind::Glob ? piece.text + escape_glob(value)
                                         : execution.evaluator().render(piece);
    execution.attempt.arena.require_room(text.size());
  }
  const bool is_pattern = line.form.kind == Kind::Glob || line.form.kind == Kind::Regex;
  const auto accepts = [&](const char* any) {
    return LinePattern({line.form.kind}, text).accepts({any}, {});
  };
  if (empty && is_pattern && accepts("") && accepts("any line"))
    throw EvaluationError(
        fmt::format("{} is empty, so this pattern matches any line", empty->span.text()),
        empty->span);
  return text;
}

// Names a difference that is hard to see, if it is the only one.
std::optional<std::string> hidden_cause(const LinePattern& pattern, OutputLine line,
                                        const Groups& groups) {
  const auto accepts = [&](std::string_view text) {
    return pattern.accepts({text, line.lacks_newline}, groups);
  };
  if (pattern.accepts(line, groups)) return "that line matches, but stands elsewhere";
  if (pattern.accepts({line.text, !line.lacks_newline}, groups)) {
    return line.lacks_newline ? "that line has no newline at its end; add ` (no-eol)`"
                              : "that line has a newline at its end";
  }
  if (line.text.ends_with('\r') && accepts(line.text.substr(0, line.text.size() - 1)))
    return R"(that line ends in a carriage return; add `\r (esc)`)";
  if (accepts(trim_end(line.text))) return "that line ends in blanks; add them, and ` (esc)`";
  if (accepts(without_colour(line.text))) return std::string(kColourHint);
  return std::nullopt;
}

Note line_note(std::string label, OutputLines lines, std::size_t line) {
  return {std::move(label), fmt::format("line {}: {}", line + 1, in_quotes(lines[line].text))};
}

std::size_t nearest_from(OutputLines lines, std::size_t first, std::string_view wanted) {
  const std::string rest = join(lines.subspan(first), "\n", [](auto& line) { return line.text; });
  return first + line_at(rest, nearest_line(rest, wanted)).number - 1;
}

}  // namespace

LineComparison::LineComparison(Execution& execution, std::span<const op::ExpectedLine> expected,
                               OutputLines output, const Scrubs& scrubs, Rules rules)
    : execution_(execution), expected_(expected), output_(output), rules_(std::move(rules)) {
  refuse_search_of_utf16();
  // The lines may show raw output, or scrubbed output that a second scrubbing would change.
  make_patterns({});
  place();
  if (!matches() && !scrubs.empty()) {
    make_patterns(scrubs);
    place();
  }
  if (!scrubs.empty()) refuse_hidden_lines();
  if (!matches() && rules_.is_ordered) revision_ = ordered_revision();
  publish(matches() ? placement_.groups : revision_.groups);
}

Revision LineComparison::ordered_revision() const {
  return revise_in_order(LinePatterns(patterns_).first(patterns_.size() - rules_.blank_lines),
                         output_);
}

void LineComparison::refuse_search_of_utf16() const {
  const auto gap = std::ranges::find(expected_, Kind::GapWithout,
                                     [](const op::ExpectedLine& line) { return line.form.kind; });
  if (gap != expected_.end() &&
      std::ranges::any_of(output_, starts_with_utf16_mark, &OutputLine::text))
    throw EvaluationError(
        "the output has UTF-16, in which this finds nothing; convert it with `iconv -f UTF-16`",
        gap->span);
}

void LineComparison::refuse_hidden_lines() const {
  for (std::size_t i = 0; i < patterns_.size(); ++i) {
    if (patterns_[i].form.kind != Kind::GapWithout) continue;
    const auto is_forbidden = [&](OutputLine line) {
      return !patterns_[i].accepts(line, placement_.groups);
    };
    if (std::ranges::count_if(split_output(rules_.unscrubbed), is_forbidden) >
        std::ranges::count_if(output_, is_forbidden))
      throw EvaluationError("a SCRUB hides a line that this forbids", sources_[i]->span);
  }
}

void LineComparison::publish(const Groups& groups) {
  for (const auto& [name, value] : groups) execution_.result.captures[name] = value;
  if (!groups.empty()) execution_.evaluator().forget(kFirstResult);
}

void LineComparison::make_patterns(const Scrubs& scrubs) {
  patterns_.clear();
  sources_.clear();
  bool follows_group = false;
  for (const op::ExpectedLine& line : expected_) {
    add_pattern(line, scrubs, follows_group);
    follows_group |= rules_.is_ordered && patterns_.back().has_groups();
    sources_.resize(patterns_.size(), &line);
    execution_.worker().signals.beat();
  }
  patterns_.resize(patterns_.size() + rules_.blank_lines, {{.is_optional = true}, std::string()});
  sources_.resize(patterns_.size());
}

void LineComparison::add_pattern(const op::ExpectedLine& line, const Scrubs& scrubs,
                                 bool follows_group) {
  if (follows_group && (line.text.needs() & kNeedsCapture)) {
    patterns_.emplace_back(line.form, [this, &line](const Groups& groups) {
      const auto earlier = execution_.result.captures;
      publish(groups);
      LinePattern made({Kind::Never}, std::string());
      try {
        made = {line.form, rendered(execution_, line)};
      } catch (const EvaluationError&) {
        made.text = line.text.outline();  // its group is not bound on this way
      }
      execution_.result.captures = earlier;
      execution_.evaluator().forget(kFirstResult);
      return made;
    });
    return;
  }
  if (line.form.kind == Kind::GapWithout) refuse_unfindable_value(execution_, line.text, false);
  std::string text = rendered(execution_, line);
  if (line.form.kind != Kind::Literal) {
    patterns_.emplace_back(line.form, std::move(text), line.verbatim, rules_.dialect);
    return;
  }
  if (!scrubs.empty()) text = without_newline(scrubbed(execution_, scrubs, text + "\n"));
  const auto texts = split(text, "\n");
  for (const std::string_view& each : texts) {
    LineForm form = line.form;
    form.lacks_newline &= &each == &texts.back();
    patterns_.emplace_back(form, std::string(each), line.verbatim, rules_.dialect);
  }
}

void LineComparison::place() {
  if (rules_.is_ordered) {
    placement_ = place_in_order(patterns_, output_);
    return;
  }
  revision_ = revise_unordered(patterns_, output_);
  const auto change = std::ranges::find_if(
      revision_.edits, [](const LineEdit& edit) { return edit.kind != LineEdit::Kind::Keep; });
  placement_ = {.is_complete = change == revision_.edits.end(), .groups = revision_.groups};
  if (matches()) return;
  placement_.pattern = change->pattern;
  placement_.line = change->kind == LineEdit::Kind::Add ? change->line : 0;
}

// A gap takes any line, so it would hide that a line beside it has gone, or has become another.
bool LineComparison::would_weaken() const {
  constexpr float kRecognisable = 0.3F;
  bool follows_gap = !rules_.is_ordered && std::ranges::any_of(patterns_, &LinePattern::is_gap);
  bool is_unclear = false;
  for (const auto& [kind, pattern, line] : revision_.edits) {
    if (kind == LineEdit::Kind::Keep && rules_.is_ordered) {
      follows_gap = patterns_[pattern].is_gap();
      is_unclear &= follows_gap;
    }
    is_unclear |= kind == LineEdit::Kind::Remove ||
                  (kind == LineEdit::Kind::Replace &&
                   likeness(patterns_[pattern].text, output_[line].text) < kRecognisable);
    if (is_unclear && follows_gap) return true;
  }
  return false;
}

std::string LineComparison::obstacle() const {
  if (revision_.forbidden_line != kNoLine) return "a `... (none:)` forbids a line of the output";
  if (would_weaken())
    return "beside a `...`, no line clearly takes the place of the old one; edit it yourself";
  const auto drops_comment = [&](const LineEdit& edit) {
    return edit.kind == LineEdit::Kind::Remove && rules_.dialect != Dialect::GoldenFile &&
           sources_[edit.pattern] == &expected_.back() &&
           trim(expected_.back().span.text()).starts_with("# ");
  };
  if (!expected_.empty() && std::ranges::any_of(revision_.edits, drops_comment))
    return "that would delete what may be a comment; here it counts as expected output";
  const auto drops_slipped_line = [&](const LineEdit& edit) {
    if (edit.kind == LineEdit::Kind::Keep || edit.kind == LineEdit::Kind::Add ||
        rules_.dialect == Dialect::GoldenFile)
      return false;
    const std::string_view text = sources_[edit.pattern]->span.text();
    // The program itself prints such a line, as in `PRESS SPACE TO START`.
    if (edit.kind == LineEdit::Kind::Replace && looks_like_check(text) &&
        looks_like_check(output_[edit.line].text))
      return false;
    return rules_.is_misread(text, false, false) &&
           (trim(text).starts_with('$') || looks_like_check(text));
  };
  return std::ranges::any_of(revision_.edits, drops_slipped_line)
             ? "that would delete what may be a command or a check that is indented too far"
             : "";
}

bool looks_like_check(std::string_view line) {
  const std::string_view text = trim(line);
  return text.starts_with("EXPECT") || is_among(text.substr(0, text.find_first_of(" =")),
                                                {"ASSERT", "WAIT", "SEND", "PRESS", "SIGNAL",
                                                 "RESIZE", "THEN", "RETURN_CODE", "WILL_FAIL"});
}

Finding LineComparison::explain(Span otherwise) const {
  const auto& [is_complete, unplaced, line, groups] = placement_;
  const auto forbidding = std::ranges::find_if(patterns_, [&](const LinePattern& each) {
    return revision_.forbidden_line != kNoLine && each.form.kind == Kind::GapWithout &&
           !each.accepts(output_[revision_.forbidden_line], revision_.groups);
  });
  const op::ExpectedLine* source = unplaced < sources_.size() ? sources_[unplaced] : nullptr;
  Finding finding{"check", source ? source->span : otherwise};
  if (forbidding != patterns_.end()) {
    finding = {"check",
               sources_[forbidding - patterns_.begin()]->span,
               "the output has a line that this forbids",
               {line_note("found", output_, revision_.forbidden_line)}};
  } else if (!source) {
    finding.message = "the output has more lines than are expected";
    finding.notes.push_back(line_note("extra", output_, line));
  } else if (source->form.kind == Kind::Never && rules_.dialect == Dialect::Cram) {
    finding.message = "prose or an empty line cuts this off from any command";
    finding.notes.push_back(
        {"fix", "indent prose by less; an empty line of output needs its two spaces"});
  } else if (line == output_.size()) {
    finding.message = output_.empty() ? "the output is empty" : "the output ends before this line";
  } else {
    const LinePattern& pattern = patterns_[unplaced].given(groups);
    const bool has_fixed_place =
        rules_.is_ordered && (unplaced == 0 || !patterns_[unplaced - 1].is_gap());
    const std::size_t nearest = nearest_from(output_, line, pattern.text);
    finding.message =
        has_fixed_place ? "the output has another line here" : "no line of the output matches this";
    if (has_fixed_place) finding.notes.push_back(line_note("found", output_, line));
    if (!has_fixed_place || nearest != line)
      finding.notes.push_back(line_note("nearest", output_, nearest));
    if (!source->written.empty()) finding.notes.push_back({"wanted", in_quotes(pattern.text)});
    const auto cause = hidden_cause(pattern, output_[nearest], groups);
    if (cause) finding.notes.push_back({"cause", *cause});
  }
  Groups bound = groups;
  bound.insert(execution_.result.captures.begin(), execution_.result.captures.end());
  constexpr std::size_t kMostNotes = 14;
  for (const auto& [name, value] : bound) {
    if (finding.notes.size() < kMostNotes)
      finding.notes.push_back({"group", name + " = " + in_quotes(value)});
  }
  return finding;
}

std::vector<RevisedLine> LineComparison::revise(PlaceholderFinder& placeholders) const {
  const std::vector<LineEdit> edits = matches() ? ordered_revision().edits : revision_.edits;
  // A line that stands for several is kept only with all of them, side by side.
  std::set<const op::ExpectedLine*> broken;
  for (const LineEdit& edit : edits) {
    const bool is_inside = edit.pattern > 0 && edit.pattern < sources_.size() &&
                           sources_[edit.pattern - 1] == sources_[edit.pattern];
    if (edit.kind != LineEdit::Kind::Keep && (edit.kind != LineEdit::Kind::Add || is_inside))
      broken.insert(sources_[edit.pattern]);
  }
  struct Choice {
    const op::ExpectedLine* old;
    std::size_t line;
    bool is_kept;
  };
  std::vector<Choice> choices;
  for (const LineEdit& edit : edits) {
    const op::ExpectedLine* old =
        edit.kind == LineEdit::Kind::Add ? nullptr : sources_[edit.pattern];
    const bool is_kept = old && !broken.contains(old);
    if (!is_kept && edit.line == kNoLine) {
      placeholders.find("", old->written);
    } else if (!is_kept || choices.empty() || choices.back().old != old) {
      choices.push_back({old, edit.line, is_kept});
    }
  }
  std::vector<RevisedLine> revised;
  for (const Choice& choice : choices) {
    const auto is_misread = [&](std::string_view text) {
      return rules_.is_misread &&
             rules_.is_misread(text, revised.empty(), &choice == &choices.back());
    };
    if (choice.is_kept && !is_misread(choice.old->span.text())) {
      revised.push_back({choice.old, std::string(choice.old->span.text())});
    } else if (choice.line != kNoLine) {
      const OutputLine line = output_[choice.line];
      const TextWithNames text =
          placeholders.find(line.text, choice.old ? choice.old->written : op::Written());
      std::string spelled = spell_line(text, line.lacks_newline, rules_.dialect, false);
      if (is_misread(spelled)) spelled = spell_line(text, line.lacks_newline, rules_.dialect, true);
      revised.push_back({nullptr, std::move(spelled)});
    }
  }
  return revised;
}

}  // namespace tspec::steps
