#include "runtime/attempt/other_causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/plan/operations.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/reported_faults.hpp"

namespace tspec {
namespace {

constexpr std::size_t kSearchedBytes = 4096;

// An interpreter's complaint satisfies a check that something is absent, or that a stream is empty.
bool expects_output(Execution& execution, const Step& step) {
  if (const auto* snapshot = as<ExpectOutputStep>(step)) return !snapshot->text.outline().empty();
  if (const auto* assertion = as<ExpectTrueStep>(step))
    return (needs_of(step) & kNeedsOutput) != 0 &&
           !steps::holds_for_any_text(execution, *assertion);
  return is<ExpectMatchStep, ExpectLinesStep, ExpectFileStep, ExpectJsonStep, ExpectLikeStep,
            ExpectUnorderedStep>(&step) ||
         is_dialogue_check(&step);
}

// The report in `text`, or the lines of it that a filter has left there.
std::string lines_among(std::string_view text, std::string_view report) {
  std::string found = bash::words_of_report(text);
  if (!found.empty()) return found;
  const std::vector<std::string_view> reported = split(report, "\n");
  for (const std::string_view line : split(last_bytes(text, kSearchedBytes), "\n")) {
    if (!trim(line).empty() && std::ranges::count(reported, line) > 0) found.append(line) += '\n';
  }
  return found;
}

// Whether a line has words of the report, other than one that any report has. A regex may have
// alternatives, so one of its words is enough.
bool names_report(std::span<const op::ExpectedLine> lines, std::string_view report) {
  static const Regex word_or_syntax(R"(\\.|\(\?P<\w+>|\{\{.*?\}\}|(\w\w+))");
  static const Regex generic(R"((?i)\A(?:e?rror|e?xception)\Z)");
  return std::ranges::any_of(lines, [&](const op::ExpectedLine& line) {
    const std::string text = line.form.is_gap() ? "" : line.text.outline();
    std::array<std::size_t, 2> by_presence{};
    word_or_syntax.for_each_match(text, [&](const RegexMatch& match) {
      const std::string_view word = match.groups[1] ? match.groups[1]->in(text) : "";
      if (!word.empty() && !generic.search(word)) ++by_presence[contains(report, word) ? 1 : 0];
    });
    const auto [absent, present] = by_presence;
    return present > 0 && (absent == 0 || line.form.kind == LineForm::Kind::Regex);
  });
}

// Any report of a fault meets a search for this word.
constexpr std::string_view kAnyError = "Error: error: ERROR\n";

bool quotes_report(std::string_view assertion, std::string_view report) {
  static const Regex text_or_denial(R"~("((?:[^"\\]|\\.)*)"|\bnot\b|!=)~");
  bool quotes = false;
  bool denies = false;
  text_or_denial.for_each_match(assertion, [&](const RegexMatch& match) {
    const std::string_view text = match.groups[1] ? match.groups[1]->in(assertion) : "";
    denies |= !match.groups[1];
    quotes |= contains(report, text) && !contains(kAnyError, text);
  });
  return quotes && !denies;
}

bool expects_report(Execution& execution, const Step& step, std::string_view errors) {
  if (!expects_output(execution, step)) return false;
  if (needs_of(step) & kNeedsCapture) return true;
  const Template* regex = nullptr;
  if (const auto* match = as<ExpectMatchStep>(step)) regex = &match->text;
  if (const auto* wait = as<AwaitTextStep>(step)) regex = &wait->regex;
  if (regex && execution.regex(*regex).search(kAnyError)) return false;
  // A program may print what is expected and then die, and a traceback may quote it as source.
  const std::string words = bash::words_of_report(errors);
  if (words.empty()) return true;
  if (regex) return execution.regex(*regex).search(words).has_value();
  if (const auto* screen = as<AwaitScreenStep>(step)) return names_report(screen->lines, words);
  if (is<AwaitTrueStep>(&step)) return quotes_report(step.span.text(), words);
  if (const auto* lines = as<ExpectLinesStep>(step))
    return contains(words, split(trim(execution.text(lines->text)), "\n").back());
  if (const auto* assertion = as<ExpectTrueStep>(step)) {
    const auto report = [&](std::string_view text) { return lines_among(text, words); };
    const auto any_error = [](std::string_view text) {
      return std::string(text.empty() ? "" : kAnyError);
    };
    return steps::holds_for_part(execution, *assertion, report) &&
           !steps::holds_for_part(execution, *assertion, any_error);
  }
  if (const auto* text = as<ExpectOutputStep>(step)) return text->stream != Stream::Out;
  if (const auto* file = as<ExpectFileStep>(step)) return file->stream != Stream::Out;
  const auto* patterns = as<op::LinesCheck>(step);
  return patterns && patterns->stream != Stream::Out && names_report(patterns->lines, words);
}

// Of the command that `check` judges.
std::vector<const Step*> steps_beside(Execution& execution, const Step& check) {
  const std::vector<const Step*> steps = all_steps(*execution.test().procedure);
  const auto own = std::ranges::find(steps, &check);
  return {std::find_if(std::reverse_iterator(own), steps.rend(), starts_command).base(),
          std::find_if(own, steps.end(), starts_command)};
}

std::string program_of(std::string_view stage) {
  return std::filesystem::path(bash::program_among(split(trim(stage), " "))).filename();
}

// One of the usual programs that feed the one under test, or pick from its output.
bool is_filter(std::string_view stage) {
  return !contains(stage, "2>&1") &&
         is_among(program_of(stage),
                  {"awk",  "cat",  "cut",  "echo",   "egrep", "fgrep", "grep", "gunzip",
                   "gzip", "head", "jq",   "printf", "sed",   "seq",   "sort", "tail",
                   "tee",  "tr",   "true", "uniq",   "wc",    "yes",   "zcat"});
}

bool is_beside_program(const bash::Failure& failure, std::string_view script) {
  if (failure.stage == 0) return false;
  if (is_among(program_of(failure.command), {"cat", "tee"})) return true;
  // Its failure says nothing about a later program, which may be the one under test.
  const auto later = failure.stages | std::views::drop(failure.stage);
  if (!contains(failure.command, "2>&1") && !contains(script, "|&") &&
      !std::ranges::all_of(later, is_filter))
    return true;
  // Where all stages are filters, one of them is under test.
  const bool reads_errors = failure.stage > 1 && contains(script, "|&");
  const bool compares = failure.stage > 1 && bash::is_comparison(program_of(failure.command));
  if (compares &&
      !std::ranges::all_of(failure.stages | std::views::take(failure.stage - 1), is_filter))
    return true;
  return is_filter(failure.command) &&
         (reads_errors || !std::ranges::all_of(failure.stages, is_filter));
}

struct Cause {
  enum class Kind { Grep, OtherStage };

  Kind kind;
  std::string message;
};

bool has_failed_or_refuted(const Exit& exit) {
  return exit.has_refuted || (exit.is_orderly() && exit.code != 0);
}

// After a `!`, the shell has itself seen to the crashes and missing programs that it reports.
std::optional<std::string> fault_in(const Exit& exit, std::string_view text) {
  return exit.code == 0 || !exit.is_orderly() ? bash::fault_of_program_in(text)
                                              : bash::fault_reported_in(text);
}

std::optional<Cause> other_stage(const std::optional<bash::Failure>& failure,
                                 std::string_view script) {
  using enum Cause::Kind;
  if (!failure || !is_beside_program(*failure, script)) return std::nullopt;
  const std::string program = program_of(failure->command);
  return Cause{
      program.ends_with("grep") ? Grep : OtherStage,
      fmt::format("it was {} that failed, and not another program of the pipeline", program)};
}

std::string without_here_documents(std::string_view script) {
  static const Regex body(R"(<<-? *["'\\]?(\w+).*((?:\n.*)*?\n\t*\1)$)");
  std::string code;
  std::size_t copied = 0;
  body.for_each_match(script, [&](const RegexMatch& match) {
    code += script.substr(copied, match.groups[2]->begin - copied);
    copied = match.end;
  });
  return code += script.substr(copied);
}

bool has_grep_matched(const bash::Failure& failure) {
  return failure.has_reader && failure.second_failure.empty() && !failure.stages.empty() &&
         program_of(failure.stages.back()).ends_with("grep");
}

}  // namespace

bool is_code_of_wrapper(const Exit& exit, std::string_view script) {
  // A script that the command starts may pass on the 124 of its own `timeout`.
  return exit.code == 124 ||
         (exit.code == 125 && (contains(script, "timeout ") || contains(script, "xargs ")));
}

std::optional<std::string> unshown_fault(const Exit& exit, std::string_view output,
                                         std::string_view errors) {
  if (trim(errors).empty() || !has_failed_or_refuted(exit)) return std::nullopt;
  auto fault = fault_in(exit, errors);
  return fault && lines_among(output, bash::words_of_report(errors)).empty() ? fault : std::nullopt;
}

std::optional<Finding> find_refuted_fault(const Step& step, const Command& helper) {
  if (!helper.exit || !helper.exit->has_refuted) return std::nullopt;
  const std::string output(last_bytes(helper.streams[0].text(), kSearchedBytes));
  auto fault = bash::fault_of_program_in(output + "\n" + helper.strict->take_hidden_errors());
  if (!fault) return std::nullopt;
  return Finding{"exit-code",
                 step.span,
                 std::move(*fault),
                 {{"fix", "if that is the failure that you mean, test for it with `if`"}}};
}

std::optional<Finding> find_other_cause(Execution& execution, const Step& check,
                                        const FinishedCommand& ended) {
  constexpr const char* kExpectWords = "if that is the failure that you mean, EXPECT its own words";
  const std::string_view script = ended.command->script;
  const std::string_view output = ended.outcome.output;
  if (!(ended.exit.is_orderly() || ended.was_stopped) || !has_failed_or_refuted(ended.exit))
    return std::nullopt;
  const auto finding = [&](std::string message, const char* fix) {
    return Finding{"exit-code", ended.span, std::move(message), {{"fix", fix}}};
  };
  if (auto fault = unshown_fault(ended.exit, output, ended.hidden_errors))
    return finding(*fault,
                   "if that is the failure that you mean, leave its errors in the output and "
                   "EXPECT them, or handle it with `if` or `||`");

  const std::vector<const Step*> checks = steps_beside(execution, check);
  const auto shown = fault_in(ended.exit, last_bytes(output, kSearchedBytes));
  if (const auto fault = shown ? shown : fault_in(ended.exit, ended.hidden_errors)) {
    const std::string_view errors = shown ? output : ended.hidden_errors;
    const auto is_meant_by = [&](const Step* step) {
      return expects_report(execution, *step, errors);
    };
    if (std::ranges::any_of(checks, is_meant_by)) return std::nullopt;
    return finding(*fault, kExpectWords);
  }

  if (ended.was_stopped) return std::nullopt;
  const bool has_exited =
      ended.exit.code != 0 && ended.command->strict &&
      (!ended.exit.failure || ended.exit.failure->command.starts_with("return"));
  const auto cause = other_stage(
      has_exited ? ended.command->strict->log().passed_on() : ended.exit.failure, script);
  if (!cause || std::ranges::any_of(
                    checks, [&](const Step* step) { return expects_output(execution, *step); }))
    return std::nullopt;
  return finding(cause->message, cause->kind == Cause::Kind::Grep
                                     ? "leave grep out, and write EXPECT or EXPECT_NONE"
                                     : kExpectWords);
}

std::optional<std::string> other_cause_in_transcript(const Exit& exit, std::string_view command,
                                                     std::span<const op::ExpectedLine> lines,
                                                     std::string_view output) {
  if (!std::ranges::all_of(lines, &LineForm::is_gap, &op::ExpectedLine::form)) {
    auto fault = fault_in(exit, output);
    return fault && !names_report(lines, bash::words_of_report(output)) ? fault : std::nullopt;
  }
  if (exit.code == 1 && exit.failure && has_grep_matched(*exit.failure))
    return "grep has found its text, and this is the code of an earlier stage";
  if (auto fault = fault_in(exit, output)) return fault;
  std::optional<Cause> cause = other_stage(exit.failure, command);
  if (!cause || (cause->kind == Cause::Kind::Grep && exit.code == 1)) return std::nullopt;
  return std::move(cause->message);
}

bool is_assertion(std::string_view script) {
  const std::string command = without_here_documents(script);
  static const Regex other_assertion(
      R"(^\s*(?:\(\(|! )|\bjq\b.* (?:-[a-zA-Z]*e[a-zA-Z]*|--exit-status)\b|sum (?:-c|--check)\b)"
      R"(|\bgit\b.* (?:grep|diff\S*(?: .*)? --(?:quiet|exit-code|check))\b)"
      R"(|\|\|.*\b(?:false|exit|return)\b)");
  static const Regex any_stage(R"((?:'[^']*'|"[^"]*"|\([^)]*\)|>&|\\.|[^|&;\n])+)");
  std::string program;
  any_stage.for_each_match(command, [&](const RegexMatch& match) {
    const std::string_view stage = trim(match.groups[0]->in(command));
    if (!stage.empty()) program = program_of(stage);
  });
  return bash::is_comparison(program) || is_among(program, {"test", "[", "[[", "cd"}) ||
         other_assertion.search(command);
}

bool is_failed_assertion(const Exit& exit, std::string_view command, bool is_silent) {
  static const Regex plain_failure(R"(\A[^|&]*\b(?:false|exit|return)\b[^|&]*\Z)");
  if (is_silent && exit.code != 0 && !plain_failure.search(command)) return true;
  if (!exit.failure) return exit.code != 0 && is_assertion(command);
  return exit.failure->kind == bash::Failure::Kind::Succeeded ||
         is_assertion(exit.failure->command) || (exit.failure->stage == 0 && is_assertion(command));
}

}  // namespace tspec
