// The runtime's side of the steps in operations.def. Each returns whether the attempt may go on,
// and has told the attempt why if not. An exception is an error of the attempt.
#pragma once

#include "runtime/attempt/attempt.hpp"

namespace tspec::steps {

#define OPERATION(name, phase) bool name(Attempt& attempt, const Step& step);
#include "runtime/plan/operations.def"
#undef OPERATION

// Runs a command other than the one under test to its end, and stops it at `limit`.
// Returns null, having failed the attempt, if it timed out, was cancelled or met a shell error.
Command* run_to_end(Attempt& attempt, const Step& step, ShellInvocation invocation,
                    std::chrono::nanoseconds limit);

// Work that is done once in a run: the first test to ask does it, and the others get its result.
AttemptResult once(Attempt& asker, Message claim, const std::function<void(Attempt&)>& work);

// After the deadline, no line matches.
Capture::LineTest line_test(Regex regex, Clock::time_point deadline);

// For the command under test that has just ended, and once no process is left.
void watch_for_late_output(Attempt& attempt, Command& command);
void judge_late_output(Attempt& attempt);

// A crash gives no answer to a REQUIRES or a FEATURE, so it fails the attempt.
bool refuse_crashed_probe(Attempt& attempt, const Step& step, const Command& probe);

// Before any command of a test starts, so that checks can tell if it wrote what they compare with.
void note_expected_files(Attempt& attempt);

// Fails the attempt, keeps the finding as context, or drops it, as the test and the policy say.
// Its kind is the check's name. Returns false if it failed the attempt.
bool record_lifecycle(Attempt& attempt, Finding finding);
std::vector<Finding> take_sanitizer_reports(Attempt& attempt);
void look_for_crash(Attempt& attempt, Background& background);

// The process that a background command was started for.
pid_t main_process(Attempt& attempt, Background& background);

}  // namespace tspec::steps
