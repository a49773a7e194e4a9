// The runtime's side of the steps in operations.def. Each returns whether the execution may go on,
// and has told it why if not. An exception is an error of the attempt.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec::steps {

#define SETTING(...)
#define OPERATION(name, Type, ...) bool name(Execution& execution, const Type& step);
#include "runtime/plan/operations.def"

// Runs a command other than the one under test to its end, and stops it at `limit`.
// Returns null, having failed the execution, if it timed out, was cancelled or met a shell error.
Command* run_to_end(Execution& execution, const Step& step, ShellInvocation invocation,
                    std::chrono::nanoseconds limit);

// Work that is done once in a run: the first test to ask does it, and the others get its result.
AttemptResult once(Execution& asker, const message::Claim& claim,
                   const std::function<void(Execution&)>& work);

// After the deadline, no line matches.
Capture::LineTest line_test(Regex regex, Clock::time_point deadline);

// For the command under test that has just ended, and once no process is left.
void watch_for_late_output(Execution& execution, Command& command);
void judge_late_output(Execution& execution);

// Stops those that are running, and judges nothing.
void discard_subjects(Attempt& attempt);

// A crash gives no answer to a REQUIRES or a FEATURE, so it fails the attempt.
bool refuse_crashed_probe(Execution& execution, const Step& step, const Command& probe);

// Before any command of a test starts, so that checks can tell if it wrote what they compare with.
void note_expected_files(Execution& execution);

// Fails the execution, keeps the finding as context, or drops it, as the test and the policy say.
// Its kind is the check's name. Returns false if it failed the attempt.
bool record_lifecycle(Execution& execution, Finding finding);
std::vector<Finding> take_sanitizer_reports(Execution& execution);
void look_for_crash(Execution& execution, Background& background);

void start_background(Execution& execution, const Step& step, const Template& command);
// The process that a background command was started for.
pid_t main_process(Execution& execution, Background& background);

}  // namespace tspec::steps
