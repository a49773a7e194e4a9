// Declares the runtime function of each operation in operations.def. Each returns false to stop the
// execution, after recording why. An exception gives the attempt the status Error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/attempt/execution.hpp"
#include "runtime/matching/checks.hpp"
#include "runtime/plan/quantity.hpp"
#include "runtime/results/result.hpp"

namespace tspec::steps {

#define SETTING(...)
#define OPERATION(name, Type, ...) bool name(Execution& execution, const Type& step);
#include "runtime/plan/operations.def"

// Runs a command other than the one under test to its end, and stops it at `limit`.
// Returns null, having failed the execution, if it timed out, was cancelled or met a shell error.
Command* run_to_end(Execution& execution, const Step& step, ShellInvocation invocation,
                    std::chrono::nanoseconds limit);

// Work that is done once in a run: the first test to ask does it, and the others get its result.
AttemptResult once_per_run(Execution& asker, const message::Claim& claim,
                           const std::function<void(Execution&)>& work);

// A predicate that matches lines against `regex`. After the deadline, no line matches.
Capture::LineTest line_test(Regex regex, Clock::time_point deadline);

// Makes it the command that checks and expressions are about.
void conclude_command(Execution& execution, FinishedCommand finished);
bool report_output_limit(Execution& execution, Span span);

// For `tspec shell`: starts a shell for the user where this command would run, and skips the rest.
bool open_shell(Execution& execution, ShellInvocation invocation);

// Under XFAIL, marks an expected failure as such, and fails a pass.
void judge_known_bug(Execution& execution);

// Writes a Markdown page's file= block into the test's folder, over any earlier file.
bool write_block_file(Execution& execution, const op::Exchange& block);

// Handles output written after a command exits: watch when it exits, judge when no process is left.
void watch_for_late_output(Execution& execution, Command& command);
void judge_late_output(Execution& execution);

// Fails for a call of a subject whose exit code is not 0, and was never read.
void judge_failed_calls(Execution& execution);
inline std::string label_of_action(const op::Action& action) { return "ACTION " + action.name; }
// A test with the commands of the example's actions. Empty if there were none.
std::string transcript_of_actions(Execution& execution, const ActStep& step,
                                  const std::vector<Note>& variables);

// Stops the running SUBJECT processes without checking how they end.
void discard_subjects(Attempt& attempt);

// Fails the attempt if a REQUIRES or FEATURE probe crashed, since that is neither yes nor no.
bool refuse_crashed_probe(Execution& execution, const Step& step, const Command& probe);

// Call before each command starts, to detect a test that writes its own expected files.
void note_expected_files(Execution& execution);

// Handles a lifecycle finding (such as a process leak) as the test and policy say: fails, keeps it
// as context, or drops it. Its `kind` is the check's name. Returns false if the attempt failed.
bool record_lifecycle(Execution& execution, Finding finding);
std::vector<Finding> take_sanitizer_reports(Execution& execution);
void report_if_crashed(Execution& execution, Background& background);

void report_unfinished_after(Execution& execution);
void start_background(Execution& execution, const Step& step, const Template& command);
// The main process of a background command.
pid_t main_process(Execution& execution, Background& background);

// The given stream of the latest command.
Output output_of(const Execution& execution, Stream stream);

// Throws EvaluationError for a value that is as a file was saved, and so unlike any output.
void refuse_unfindable_value(Execution& execution, const Template& forbidden,
                             bool is_of_whole_lines);

// Makes the named groups of a match in `text` values of the test.
void capture_groups(Execution& execution, const Regex& regex, const RegexMatch& match,
                    std::string_view text);
// The values that the latest ASSERT has seen.
std::vector<Note> operands_of(Evaluator& evaluator);
// For one that has held, if it has missed a text only by the marks of saving.
std::optional<Finding> take_near_miss(Execution& execution, const Step& assertion);
Finding explain_false(Execution& execution, const Step& assertion, std::string message);
bool has_negation(const Step& assertion);

Finding finding_of(const Step& check, Mismatch mismatch);

// Fails the attempt if there is a mismatch.
bool judge(Execution& execution, const Step& check, MaybeMismatch verdict);
// Whether an ASSERT would hold if the command had printed nonsense instead, as one does that only
// says what is absent.
bool holds_for_any_text(Execution& execution, const ExpectTrueStep& step);
// Whether it would hold if the command had printed only what `part_of` leaves of each stream.
bool holds_for_part(Execution& execution, const ExpectTrueStep& step,
                    const std::function<std::string(std::string_view)>& part_of);

// Nanoseconds or bytes, rounded up to three digits.
std::string format_amount(Metric metric, std::int64_t amount);

// For --update-slo: the measurement plus a margin for noise.
Update raised_threshold(Span directive, Metric metric, std::int64_t median);

// Forks. True in the fork, which goes on; false in the worker, once it has the fork's result.
bool observe(Execution& execution);
[[noreturn]] void report_to_observer(Execution& execution);

}  // namespace tspec::steps
