// Where a step expects a failure and nothing of its output, the code may not be the program's.
#pragma once

#include "runtime/attempt/execution.hpp"

namespace tspec {

// Such a code stands for a hang, a crash, or a program that never started.
bool is_code_of_wrapper(const Exit& exit, std::string_view script);

std::optional<Finding> find_other_cause(Execution& execution, const Step& check,
                                        const FinishedCommand& ended);
// A fault that a `!` of a command such as SETUP has taken for a failure.
std::optional<Finding> find_refuted_fault(const Step& step, const Command& helper);
// A fault that `errors` report, which a failed or negated command has kept out of its output.
std::optional<std::string> unshown_fault(const Exit& exit, std::string_view output,
                                         std::string_view errors);
// The same as find_other_cause for a command of a transcript. There `[1]` below a grep says that it
// finds nothing.
std::optional<std::string> other_cause_in_transcript(const Exit& exit, std::string_view command,
                                                     std::span<const op::ExpectedLine> lines,
                                                     std::string_view output);
// Whether it ends in a command such as `test`, whose only job is to answer yes or no.
bool is_assertion(std::string_view script);
// Whether what failed is one. So is a command that fails in silence, unless it can do nothing else.
bool is_failed_assertion(const Exit& exit, std::string_view command, bool is_silent);

}  // namespace tspec
