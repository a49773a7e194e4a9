// Runs the commands of a transcript, and compares what each prints and exits with.
#include <fmt/core.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/expected_lines.hpp"
#include "runtime/attempt/explanations.hpp"
#include "runtime/attempt/other_causes.hpp"
#include "runtime/attempt/transcript_shell.hpp"

namespace tspec::steps {
namespace {

constexpr const char* kFaultIsNeverAccepted = "a crash or a missing program is never accepted";
constexpr const char* kShowMessage = "if that is the failure that you mean, show its message";

using Result = TranscriptShell::Result;
using End = Result::End;

constexpr int kSkipCode = 80;
constexpr const char* kCheckWouldTurn =
    "that would turn this check into its opposite; if that is meant, write it";

std::string code_line(int code) { return fmt::format("[{}]", code); }

bool has_prompt(std::string_view text, char sign) {
  return text.starts_with(sign) && (trim_end(text).size() == 1 || text[1] == ' ');
}

bool is_misread_in_transcript(std::string_view text, bool is_first, bool is_last, Dialect dialect,
                              int exit_code) {
  if (dialect == Dialect::Cram)
    return trim(text).starts_with("$ ") || text.starts_with("$ ") || text.starts_with("> ");
  const bool is_fence = trim(text).starts_with("```") || trim(text).starts_with("~~~");
  const bool is_code = text.starts_with('[') && trim_end(text).ends_with(']') &&
                       text.find_first_not_of("[0123456789] ") == std::string_view::npos;
  return has_prompt(trim(text), '$') || looks_like_check(text) ||
         (is_first && has_prompt(text, '>')) || (is_fence && dialect != Dialect::Suite) ||
         (is_last && exit_code == 0 && (is_code || trim(text).empty()));
}

// There it is a line like any other. One that is kept, even a pattern, has stood for `code`.
int old_code_in_cram(const op::Exchange& exchange, const std::vector<RevisedLine>& revised,
                     int code) {
  if (code != 0 && std::ranges::count(revised, code_line(code), [](const RevisedLine& line) {
                     return line.kept ? "" : line.text;
                   }) == 0)
    return code;
  if (exchange.lines.empty()) return 0;
  const op::ExpectedLine& last = exchange.lines.back();
  if (std::ranges::count(revised, &last, &RevisedLine::kept) > 0) return 0;
  for (int old = 1; old <= UINT8_MAX; ++old) {
    if (last.verbatim == code_line(old)) return old;
  }
  return 0;
}

// After a success, the stream that is not shown may hold a later command's errors.
std::string errors_elsewhere(const Result& result) {
  return (result.exit.code == 0 ? "" : result.unchecked) + "\n" + result.hidden_errors;
}

class TranscriptRun {
 public:
  TranscriptRun(Execution& execution, const TranscriptStep& step)
      : execution_(execution), step_(step), shell_(execution, step), placeholders_(execution) {
    finished_ = {
        .span = step.span, .command = &shell_.process(), .folder = shell_.process().folder};
    finished_.scrubs = scrubs_of(execution, step.scrubs);
  }

  bool run() {
    const bool is_complete = run_commands();
    shell_.stop();
    if (execution_.result.status == Status::Skip || execution_.result.status == Status::Cancelled)
      return false;
    const op::Exchange& last = step_.exchanges.back();
    const Span end = last.exit_code_line.file ? last.exit_code_line
                     : last.lines.empty()     ? last.span
                                              : last.lines.back().span;
    propose_lines(editor_, {end.file, step_.exchanges[0].span.begin, end.end}, verdict_);
    verdict_.update.new_codes = std::move(new_codes_);
    if (!verdict_.mismatch || !is_complete || execution_.worker().options.keeps_passing_logs)
      execution_.result.logs.push_back(make_log("transcript", log_));
    if (!is_complete) {
      if (verdict_.mismatch) execution_.fail(Status::Fail, std::move(*verdict_.mismatch));
      return false;
    }
    if (verdict_.obstacle.empty()) verdict_.obstacle = placeholders_.obstacle;
    execution_.commands.transcript = std::make_shared<SnapshotVerdict>(std::move(verdict_));
    finished_.scrubs.clear();
    execution_.commands.secret_pieces.add_lines(finished_.outcome.output);
    finished_.outcome.elapsed = shell_.process().exit->elapsed;
    finished_.outcome.max_rss = shell_.process().exit->max_rss;
    conclude_command(execution_, std::move(finished_));
    watch_for_late_output(execution_, shell_.process());
    return execution_.result.has_run = true;
  }

 private:
  bool run_commands() {
    Result start = shell_.await_start();
    if (start.end != End::Finished || start.exit.failure) return report_end(start, step_.span, "");
    unclaimed_ = std::move(start.output);
    const auto last = std::find_if(step_.exchanges.rbegin(), step_.exchanges.rend(),
                                   [](const op::Exchange& each) { return !each.file; });
    for (const op::Exchange& exchange : step_.exchanges) {
      if (exchange.file && !write_block_file(execution_, exchange)) return false;
      if (exchange.file) continue;
      try {
        if (!run_command(exchange, &exchange == &*last)) return false;
      } catch (const EvaluationError& error) {
        // A group is missing because its line did not match, which is no news.
        if (verdict_.mismatch) return false;
        return execution_.fail(
            Status::Error,
            {"evaluation", error.span.file ? error.span : exchange.span, error.what()});
      } catch (const RegexGaveUp& error) {
        return execution_.fail(Status::Error, {"regex-limit", exchange.span, error.what()});
      } catch (const std::runtime_error& error) {
        return execution_.fail(Status::Error, {"shell-error", exchange.span, error.what()});
      }
    }
    return true;
  }

  bool run_command(const op::Exchange& exchange, bool is_last) {
    const bool has_values = exchange.command.pieces.size() > 1;
    if (has_values && execution_.stage != kEnding) note_expected_files(execution_);
    const std::string command = execution_.text(exchange.command);
    if (contains(command, {"\0", 1})) throw EvaluationError("a command cannot hold a NUL byte");
    show("$ " + replace_all(command, "\n", "\n> ") + "\n");
    Result result = shell_.run(exchange, command);
    result.output.insert(0, std::exchange(unclaimed_, {}));
    show(result.output);
    // The command may have changed the files that values were read from.
    execution_.evaluator().forget();

    // cram forgives whatever came before a skip.
    const bool may_skip = exchange.dialect == Dialect::Cram ? !has_crashed_ : !verdict_.mismatch;
    const bool has_left = result.end == End::ShellEnded && !result.exit.is_shell_error();
    if (has_left && result.exit.code == kSkipCode && !result.exit.failure && may_skip)
      return execution_.skip(fmt::format("exit {} at {}", kSkipCode, exchange.span.location()));
    const bool failed_to_prepare = result.exit.failure &&
                                   result.exit.failure->is_of_preparation(result.output) &&
                                   result.exit.failure->command != trim(command);
    if ((result.end != End::Finished && !(has_left && is_last)) || result.exit.is_shell_error() ||
        failed_to_prepare)
      return report_end(result, exchange.span, command);

    if (auto finding = find_unmeant_failure(exchange, command, result))
      return execution_.fail(Status::Error, std::move(*finding));

    Result ending;
    if (is_last && result.end == End::Finished) {
      ending = shell_.finish();
      show(ending.output);
      const bool is_clean = ending.end == End::ShellEnded && !ending.exit.failure &&
                            (ending.exit.code == 0 || (exchange.dialect == Dialect::Cram &&
                                                       ending.exit.fatal_signal() == 0));
      if (!is_clean) return report_end(ending, step_.span, "");
    }
    if (!judge(exchange, command, result, ending.output)) return true;
    auto fault = unshown_fault(result.exit, result.output, errors_elsewhere(result));
    return !fault || execution_.fail(
                         Status::Error,
                         {"exit-code", exchange.span, std::move(*fault), {{"fix", kShowMessage}}});
  }

  void show(std::string_view text) {
    log_ += text;
    const int echo = execution_.worker().options.echo;
    if (echo >= 0) write_all(echo, text, "cannot show the output");
  }

  EndedCommand ended(const Result& result, const std::string& command) const {
    return {command, shell_.process().folder, result.exit, shell_.process().strict != nullptr};
  }

  Finding explain(const Result& result, const std::string& command, Finding finding,
                  std::string_view ending = {}) {
    return explain_exit(execution_, ended(result, command), result.output, std::move(finding),
                        command.empty() ? "the transcript's shell" : "the command", ending);
  }

  // An expected failure may be the wrong one, unless its whole message is written down.
  std::optional<Finding> find_unmeant_failure(const op::Exchange& exchange,
                                              const std::string& command, const Result& result) {
    const auto is_literal = [](const op::ExpectedLine& line) {
      return line.form.kind == LineForm::Kind::Literal;
    };
    if (result.exit.code != exchange.exit_code) return std::nullopt;
    if ((exchange.exit_code == 0 && !result.exit.has_refuted) ||
        (!exchange.lines.empty() && std::ranges::all_of(exchange.lines, is_literal)))
      return std::nullopt;
    if (result.exit.is_orderly()) {
      if (auto cause = other_cause_in_transcript(result.exit, command, exchange.lines,
                                                 result.output + "\n" + errors_elsewhere(result)))
        return Finding{"exit-code", exchange.span, std::move(*cause), {{"fix", kShowMessage}}};
    }
    if (exchange.exit_code == 0) return std::nullopt;
    return find_missing_input(execution_, ended(result, command), result.output, exchange.span);
  }

  bool report_end(const Result& result, Span span, const std::string& command) {
    execution_.result.command = command;
    switch (result.end) {
      case End::Cancelled: return execution_.cancelled();
      case End::TooMuchOutput: return report_output_limit(execution_, span);
      case End::TimedOut:
        return execution_.fail(Status::Timeout, {"timeout", span, "still running at its TIMEOUT"});
      case End::OutOfStep:
        return execution_.fail(
            Status::Fail,
            {"transcript",
             span,
             "this command has taken the next ones for its own text or input, so they never ran",
             {{"fix", "close its quote or here-document, or give it `</dev/null`"}}});
      default: break;
    }
    if (result.exit.is_shell_error() || (result.end == End::Finished && result.exit.failure))
      return execution_.fail(Status::Error, explain(result, command, {"shell-error", span}));
    if (command.empty())
      return execution_.fail(Status::Fail, explain(result, "", {"transcript", span}));
    Finding finding{
        "transcript", span,
        fmt::format("the shell {} here, so the commands below never ran", result.exit.describe())};
    if (execution_.settings().commands.is_cram()) {
      finding.notes.push_back(
          {"note",
           "so does an open quote, a failure under `set -e`, or reading the script from stdin"});
    }
    return execution_.fail(Status::Fail, std::move(finding));
  }

  // In a cram file the exit code is one more line, which a pattern may match.
  std::vector<std::string> lines_for_cram(const Result& result, const std::string& last_output) {
    std::vector<std::string> lines =
        matching::cram_lines(scrubbed(execution_, finished_.scrubs, result.output));
    if (result.exit.code != 0) lines.push_back(code_line(result.exit.code));
    std::ranges::move(matching::cram_lines(scrubbed(execution_, finished_.scrubs, last_output)),
                      std::back_inserter(lines));
    return lines;
  }

  // An update must not store every exit code.
  void review_new_code(const Result& result, const std::string& command) {
    const Exit& exit = result.exit;
    if (verdict_.obstacle.empty() && is_failed_assertion(exit, command, result.output.empty()))
      verdict_.obstacle = kCheckWouldTurn;
    if (!exit.is_orderly()) {
      has_crashed_ |= exit.has_faulted();
      execution_.attempt.lacks_program |= exit.fatal_signal() == 0;
      verdict_.obstacle = kFaultIsNeverAccepted;
    }
    if (is_code_of_wrapper(exit, command))
      verdict_.obstacle = "that exit code stands for a hang or a crash; if it is meant, write it";
  }

  // Gives whether it is as expected.
  bool judge(const op::Exchange& exchange, const std::string& command, const Result& result,
             const std::string& last_output) {
    finished_.outcome.output.append(result.output).append(last_output);
    finished_.outcome.exit_code = result.exit.code;
    const bool is_cram = exchange.dialect == Dialect::Cram;
    const std::vector<std::string> texts =
        is_cram ? lines_for_cram(result, last_output)
                : std::vector{scrubbed(execution_, finished_.scrubs, result.output + last_output)};
    const std::vector<matching::OutputLine> lines =
        is_cram ? mapped(texts, [](const std::string& text) { return matching::OutputLine{text}; })
                : matching::split_output(texts[0]);
    const int code = result.exit.code;
    const LineComparison comparison(execution_, exchange.lines, lines, finished_.scrubs,
                                    {exchange.dialect, true, exchange.blank_lines,
                                     [&](std::string_view text, bool is_first, bool is_last) {
                                       return is_misread_in_transcript(text, is_first, is_last,
                                                                       exchange.dialect, code);
                                     },
                                     result.output});
    const bool is_code_written =
        is_cram ? code == 0 || std::ranges::count(exchange.lines, code_line(code),
                                                  &op::ExpectedLine::verbatim) > 0
                : code == exchange.exit_code;
    const bool has_right_code = is_code_written || (is_cram && !result.exit.has_faulted());
    auto hidden = find_hidden_failure(result.exit, exchange.span, "a command of its own");
    if (comparison.matches() && has_right_code && !hidden) return true;

    if (hidden) verdict_.obstacle = hidden->message;
    if (hidden && has_right_code && !verdict_.mismatch) {
      execution_.result.command = command;
      verdict_.mismatch = std::move(hidden);
    }
    if (!is_code_written) review_new_code(result, command);
    refuse_new_fault(execution_, outline_of(exchange.lines), result.output, verdict_.obstacle);
    refuse_hidden_fault(result.exit, outline_of(exchange.lines), errors_elsewhere(result),
                        verdict_.obstacle);
    refuse_printed_code_of_hang(command, outline_of(exchange.lines), result.output,
                                verdict_.obstacle);
    refuse_loss_of_command(exchange.lines, result.output, verdict_.obstacle);
    if (!is_code_written || result.output.empty())
      refuse_new_fault(execution_, "", result.unchecked, verdict_.obstacle);
    if (result.end == End::ShellEnded && !command.starts_with("exit") &&
        !command.starts_with("exec "))
      verdict_.obstacle = "the shell ended at the last command, as after a syntax error";
    const bool is_code_at_fault = !has_right_code || (!is_code_written && code != 0);
    const bool is_first = !verdict_.mismatch;
    if (is_first) {
      execution_.result.command = command;
      const std::string wanted = is_cram ? "" : fmt::format(", not {}", exchange.exit_code);
      verdict_.mismatch =
          is_code_at_fault
              ? explain(result, command,
                        {"check",
                         exchange.exit_code_line.file ? exchange.exit_code_line : exchange.span},
                        wanted)
              : comparison.explain(exchange.span);
    }
    if (!is_cram && !execution_.settings().commands.cwd && code != 0 && is_code_at_fault) {
      if (auto advice = find_file_left_in_root(execution_, ended(result, command), result.output))
        verdict_.obstacle = std::move(*advice);
    }
    edit(exchange, command, comparison, code, is_first);
    return false;
  }

  void edit(const op::Exchange& exchange, const std::string& command,
            const LineComparison& comparison, int code, bool is_first_mismatch) {
    const std::string_view prefix = prefix_of(exchange.span);
    const bool is_cram = exchange.dialect == Dialect::Cram;
    if (!exchange.lines.empty() && exchange.lines.back().form.kind == LineForm::Kind::Never) {
      verdict_.obstacle = "an indented line follows prose, and may be prose itself";
      return;
    }
    // Even lines that match may need other escapes with or without an `[n]` below them.
    const std::vector<RevisedLine> revised = comparison.revise(placeholders_);
    editor_.revise(exchange.lines, revised, exchange.span, prefix, is_cram);
    if (!comparison.obstacle().empty()) verdict_.obstacle = comparison.obstacle();
    const int was = is_cram ? old_code_in_cram(exchange, revised, code) : exchange.exit_code;
    if (was == 1 && code == 0 && is_assertion(command)) verdict_.obstacle = kCheckWouldTurn;
    const Location place = is_first_mismatch ? verdict_.mismatch->location : exchange.span;
    if (was != code)
      new_codes_.push_back(fmt::format("{} (exit code {} is now {})", place.text(), was, code));
    if (is_cram || code == exchange.exit_code) return;
    const Span old = exchange.exit_code_line;
    if (old.file) editor_.remove(old);
    if (code == 0) return;
    editor_.insert(old.file                 ? old
                   : exchange.lines.empty() ? exchange.span
                                            : exchange.lines.back().span,
                   prefix, code_line(code));
  }

  Execution& execution_;
  const TranscriptStep& step_;
  TranscriptShell shell_;
  PlaceholderFinder placeholders_;
  FinishedCommand finished_;
  SnapshotVerdict verdict_;
  LineEditor editor_;
  std::vector<std::string> new_codes_;
  std::string log_;
  std::string unclaimed_;  // what a SOURCE file printed
  bool has_crashed_ = false;
};

}  // namespace

bool transcript(Execution& execution, const TranscriptStep& step) {
  if (execution.worker().signals.is_cancelled()) return execution.cancelled();
  if (step.exchanges.empty()) return execution.skip("it has no command");
  for (const op::Exchange& exchange : step.exchanges) {
    if (!execution.worker().options.opens_shell) break;
    if (!exchange.file) return open_shell(execution, execution.invocation_for(exchange.command));
    if (!write_block_file(execution, exchange)) return false;
  }
  return TranscriptRun(execution, step).run();
}

bool expect_transcript(Execution& execution, const ExpectTranscriptStep& step) {
  return judge_snapshot(execution, step, std::move(*execution.commands.transcript));
}

}  // namespace tspec::steps
