// Says why a command failed, above all where the cause is one of a test's defaults.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// Roughly: the words of a script that could be relative paths.
std::set<std::string> relative_words(std::string_view script);

// "`subject` exited with 2`ending`", with the part that failed and any advice. `command` has ended.
Finding explain_exit(Execution& execution, const Command& command, std::string_view output,
                     Finding finding, std::string_view subject, std::string_view ending = {});

// The same for a command other than the one under test.
Finding explain_helper(Execution& execution, const Command& command, Finding finding,
                       std::string_view subject, std::string_view ending = {});

// If the command seems to have failed for want of a file that only the root has: which, and the
// fix.
std::optional<std::string> find_file_left_in_root(Execution& execution, const Command& command,
                                                  std::string_view output);

// For variables that the test mentions, and that tspec has but does not pass on.
std::vector<Note> explain_withheld_variables(Execution& execution);

// For -v. Of a variable that KEEP_ENV passes on, only the name is shown.
Log describe_surroundings(Execution& execution, const Launch& launch);

}  // namespace tspec
