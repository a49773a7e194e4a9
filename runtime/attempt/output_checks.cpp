// Checks of a command's output: patterns, lines and assertions.

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/matching/text.hpp"
#include "runtime/values/show.hpp"

namespace tspec::steps {
namespace {

// A program can draw a text in pieces that its output does not hold side by side.
MaybeMismatch expect_never_shown(Execution& execution, Stream stream, std::string_view forbidden,
                                 const std::function<MaybeMismatch(Output)>& check) {
  MaybeMismatch mismatch = expect_absent(output_of(execution, stream), forbidden, check);
  const DialogueRecording* recording = execution.commands.finished->recording.get();
  if (mismatch || !recording || !recording->first_size) return mismatch;
  if (names_terminal_control(forbidden))
    mismatch = check({"the output", replace_all(recording->output, "\r\n", "\n")});
  return mismatch ? mismatch : check({"the screen", recording->all_that_was_shown()});
}

// The output, unless `is_found` holds for the echo of a dialogue's input. Then it is the rest.
Output beyond_echo(const Execution& execution, Stream stream, std::string& storage,
                   const std::function<bool(Output)>& is_found) {
  const Output output = output_of(execution, stream);
  const Interaction* io = execution.commands.finished->interaction.get();
  if (!io || !io->emulator()) return output;
  terminal::SplitOutput parts = io->echoes().split(output.text);
  if (!is_found({"", parts.echo})) return output;
  return {"the output, apart from the echo of what was typed,", storage = std::move(parts.rest)};
}

// Has what expressions can read. Its output is already scrubbed.
std::shared_ptr<FinishedCommand> copy_with_output(
    const FinishedCommand& whole, const std::function<std::string(std::string_view)>& change) {
  auto copy = std::make_shared<FinishedCommand>();
  copy->span = whole.span;
  copy->command = whole.command;
  copy->outcome = whole.outcome;
  copy->exit = whole.exit;
  copy->folder = whole.folder;
  copy->is_split = whole.is_split;
  copy->is_awaited = whole.is_awaited;
  copy->interaction = whole.interaction;
  for (std::string* text : {&copy->outcome.output, &copy->outcome.out, &copy->outcome.err})
    *text = change(*text);
  return copy;
}

// Values may point into the copy's texts for as long as the execution lasts.
bool holds_for(Execution& execution, std::shared_ptr<FinishedCommand> copy,
               const Formula& condition) {
  Evaluator& evaluator = execution.evaluator();
  const auto swap = [&] {
    execution.commands.finished.swap(copy);
    evaluator.forget(kFirstResult);
  };
  swap();
  evaluator.observations.clear();
  try {
    const auto near_miss = evaluator.near_miss;
    const bool holds = evaluator.holds(condition);
    evaluator.near_miss = near_miss;
    swap();
    return holds;
  } catch (...) {
    swap();
    throw;
  }
}

// Otherwise `"hello" in output` would hold for any program at which hello was typed.
bool holds_without_echo(Execution& execution, const Formula& condition) {
  const std::shared_ptr<FinishedCommand> whole = execution.commands.finished;
  if (!(condition.needs & kNeedsOutput) || !whole || !whole->interaction ||
      !whole->interaction->emulator())
    return true;
  if (!whole->without_echo) {
    whole->without_echo = copy_with_output(*whole, [&](std::string_view text) {
      return whole->interaction->echoes().split(text).rest;
    });
    whole->without_echo->outcome.err = whole->outcome.err;
  }
  return holds_for(execution, whole->without_echo, condition);
}

// Otherwise `"error: x" not in output` would hold if only `error` were red.
bool holds_without_colour(Execution& execution, const ExpectTrueStep& step) {
  const std::shared_ptr<FinishedCommand> whole = execution.commands.finished;
  if (!(step.condition->needs & kNeedsOutput) || !whole ||
      !contains(whole->outcome.output, "\x1b[") || names_terminal_control(step.span.text()) ||
      !(has_negation(step) || holds_for_any_text(execution, step)))
    return true;
  if (!whole->without_colour)
    whole->without_colour = copy_with_output(*whole, matching::without_colour);
  return holds_for(execution, whole->without_colour, *step.condition);
}

std::string lines_of(Execution& execution, const op::TextCheck& step) {
  std::string lines = execution.text(step.text);
  if (!trim(lines).empty()) return lines;
  throw EvaluationError(step.text.outline() + " is empty, so there is no line to look for");
}

struct MissWords {
  const char* message;
  const char* fix;
};

MissWords words_for(MissCause cause) {
  if (cause == MissCause::JsonType) {
    return {
        "two values here differ only because one is a text, and the other a number or a boolean",
        "convert one side with int() or str(); to check the type, use kind()"};
  }
  if (cause == MissCause::RowEnd) {
    return {"only the end of a row keeps a text here from being found",
            "a row has no blanks at its end, and a long line wraps; leave the blank out, or widen "
            "the TTY"};
  }
  return {
      "only line ends or a byte order mark keep a text here from being found, or equal to another",
      R"(apply strip() or lines() to it, or save its file as UTF-8 without the mark; if they are meant, name \n, \r or \ufeff in the ASSERT or LET, as with `and "\r" in text`)"};
}

}  // namespace

bool has_negation(const Step& assertion) {
  static const Regex string_or_not(R"("(?:[^"\\]|\\.)*"|'[^']*'|(\bnot\b))");
  bool is_found = false;
  string_or_not.for_each_match(
      assertion.span.file ? assertion.span.text() : "",
      [&](const RegexMatch& match) { is_found |= match.groups[1].has_value(); });
  return is_found;
}

void refuse_unfindable_value(Execution& execution, const Template& forbidden,
                             bool is_of_whole_lines) {
  // A generated value means it.
  if (execution.example) return;
  for (const Piece& piece : forbidden.pieces) {
    if (!piece.value) continue;
    const std::string value = execution.evaluator().render(Piece{"", piece.value});
    const std::string name(piece.value->span.text());
    if (starts_with_byte_order_mark(value)) {
      throw EvaluationError(name +
                            " starts with a byte order mark, so it would not be found; save its "
                            "file as UTF-8 without one");
    }
    if (contains(value, "\r\n")) {
      throw EvaluationError(name +
                            " has CRLF line ends, so it would be missed where lines end in LF; "
                            "check each of its lines()");
    }
    if (!is_of_whole_lines && (value.ends_with('\n') || value.ends_with('\r'))) {
      throw EvaluationError(
          name +
          " ends in a newline, so it would be missed in the middle of a line; apply strip() to it");
    }
    if (contains(trim(value), "\n") && !(piece.value->named_marks & kLastNewline)) {
      throw EvaluationError(
          fmt::format("{0} has several lines, and would be found only as a whole; write `ASSERT "
                      "all(line not in "
                      "output for line in lines({0}))`, or `ASSERT {0} not in output`",
                      name));
    }
  }
}

bool holds_for_any_text(Execution& execution, const ExpectTrueStep& step) try {
  const std::shared_ptr<FinishedCommand> whole = execution.commands.finished;
  if (!whole->without_words) {
    whole->without_words =
        copy_with_output(*whole, [](std::string_view text) { return text.empty() ? "" : "?\n"; });
  }
  return holds_for(execution, whole->without_words, *step.condition);
} catch (const EvaluationError&) {
  return false;
}

bool holds_for_part(Execution& execution, const ExpectTrueStep& step,
                    const std::function<std::string(std::string_view)>& part_of) try {
  return holds_for(execution, copy_with_output(*execution.commands.finished, part_of),
                   *step.condition);
} catch (const EvaluationError&) {
  return false;
}

std::vector<Note> operands_of(Evaluator& evaluator) {
  constexpr std::size_t kMostShown = 12;
  std::vector<Note> notes;
  // Outermost first, as the claim is read.
  for (auto seen = evaluator.observations.rbegin(); seen != evaluator.observations.rend(); ++seen) {
    std::string line = clipped(replace_all(seen->source, "\n", " "), 80) + " = " +
                       show_quoted(evaluator, seen->value, *seen->type, 300);
    if (std::ranges::count(notes, line, &Note::text) == 0)
      notes.push_back({"where", std::move(line)});
    if (notes.size() == kMostShown) break;
  }
  return notes;
}

void capture_groups(Execution& execution, const Regex& regex, const RegexMatch& match,
                    std::string_view text) {
  for (const NamedGroup& group : regex.named_groups()) {
    const auto& range = match.groups[group.number];
    execution.result.captures[group.name] = range ? range->in(text) : "";
    execution.evaluator().forget(kFirstResult);
  }
}

Output output_of(const Execution& execution, Stream stream) {
  const CommandResult& outcome = execution.commands.finished->outcome;
  if (stream == Stream::Both) return {"the output", outcome.output};
  return stream == Stream::Out ? Output{"stdout", outcome.out} : Output{"stderr", outcome.err};
}

Finding finding_of(const Step& check, Mismatch mismatch) {
  return {"check", check.span, std::move(mismatch.message), std::move(mismatch.notes),
          std::move(mismatch.diff)};
}

bool judge(Execution& execution, const Step& check, MaybeMismatch verdict) {
  return !verdict || execution.fail(Status::Fail, finding_of(check, std::move(*verdict)));
}

bool expect_match(Execution& execution, const ExpectMatchStep& step) {
  const Regex regex = execution.regex(step.text);
  std::string storage;
  const Output output = beyond_echo(execution, step.stream, storage, [&](Output echo) {
    return regex.search(echo.text).has_value();
  });
  const auto match = regex.search(output.text);
  if (!match) {
    return judge(execution, step,
                 tspec::expect_match(output, regex, execution.evaluator().render_plain(step.text)));
  }
  capture_groups(execution, regex, *match, output.text);
  return true;
}

bool expect_no_match(Execution& execution, const ExpectNoMatchStep& step) {
  refuse_unfindable_value(execution, step.regex, false);
  const Regex regex = execution.regex(step.regex);
  const std::string literal = execution.evaluator().render_plain(step.regex);
  return judge(execution, step,
               expect_never_shown(execution, step.stream, literal, [&](Output output) {
                 return step.forbids_own_text ? expect_no_match_or_text(output, regex, literal)
                                              : tspec::expect_no_match(output, regex);
               }));
}

bool expect_lines(Execution& execution, const ExpectLinesStep& step) {
  const std::string lines = lines_of(execution, step);
  std::string storage;
  const Output output = beyond_echo(execution, step.stream, storage,
                                    [&](Output echo) { return !tspec::expect_lines(echo, lines); });
  return judge(execution, step, tspec::expect_lines(output, lines));
}

bool expect_no_lines(Execution& execution, const ExpectNoLinesStep& step) {
  refuse_unfindable_value(execution, step.text, true);
  const std::string lines = lines_of(execution, step);
  return judge(execution, step,
               expect_never_shown(execution, step.stream, lines, [&](Output output) {
                 return tspec::expect_no_lines(output, lines);
               }));
}

std::optional<Finding> take_near_miss(Execution& execution, const Step& assertion) {
  Evaluator& evaluator = execution.evaluator();
  const auto cause = std::exchange(evaluator.near_miss, std::nullopt);
  if (!cause || execution.example) return std::nullopt;
  auto [message, fix] = words_for(*cause);
  Finding finding{"check", assertion.span, message, operands_of(evaluator)};
  finding.notes.push_back({"fix", fix});
  return finding;
}

Finding explain_false(Execution& execution, const Step& assertion, std::string message) {
  Evaluator& evaluator = execution.evaluator();
  Finding finding{"check", assertion.span, std::move(message), operands_of(evaluator)};
  const auto cause = std::exchange(evaluator.near_miss, std::nullopt);
  if (cause && cause != MissCause::MarksOfSaving)
    finding.notes.push_back({"hint", words_for(*cause).message});
  return finding;
}

bool expect_true(Execution& execution, const ExpectTrueStep& step) {
  Evaluator& evaluator = execution.evaluator();
  evaluator.observations.clear();
  if (!evaluator.holds(*step.condition)) {
    evaluator.has_colour_hidden_text = false;
    return execution.fail(Status::Fail, explain_false(execution, step, "this is false"));
  }
  if (auto finding = take_near_miss(execution, step))
    return execution.fail(Status::Fail, std::move(*finding));
  // This also covers files and subjects, which cannot be evaluated again without their colour.
  const bool has_missed_text = std::exchange(evaluator.has_colour_hidden_text, false) &&
                               !names_terminal_control(step.span.text());
  const std::vector<Observation> seen = evaluator.observations;
  const bool holds = holds_without_colour(execution, step);
  if (holds) evaluator.observations = seen;
  if (!holds || has_missed_text) {
    Finding finding{"check", step.span,
                    holds ? "only colour codes keep a search here from finding its text"
                          : "this is false without the output's colour codes",
                    operands_of(evaluator)};
    finding.notes.push_back({"note", "to check the codes themselves, name \\x1b in the ASSERT"});
    return execution.fail(Status::Fail, std::move(finding));
  }
  if (holds_without_echo(execution, *step.condition)) return true;
  Finding finding{"check", step.span, "this is false without the echo of what was typed",
                  operands_of(evaluator)};
  finding.notes.push_back({"note", "to check the echo too, use EXPECT_OUTPUT or EXPECT_SCREEN"});
  return execution.fail(Status::Fail, std::move(finding));
}

}  // namespace tspec::steps
