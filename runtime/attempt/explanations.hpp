// Explains why a command failed, with hints when a default (directory, environment) is the cause.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/attempt/execution.hpp"

namespace tspec {

// A process that has ended, or one command of a transcript.
struct EndedCommand {
  EndedCommand(std::string_view text, std::string_view start, Exit end, bool strict)
      : script(text), folder(start), exit(std::move(end)), is_strict(strict) {}
  EndedCommand(const Command& command)
      : EndedCommand(command.script, command.folder, command.exit.value_or(Exit{}),
                     command.strict != nullptr) {}

  std::string_view script;
  std::string folder;
  Exit exit;
  bool is_strict;
};

// Roughly: the words of a script that could be relative paths.
std::set<std::string> relative_words(std::string_view script);

// Describes how `command` ended: "<subject> exited with 2<ending>", the failed part, and advice.
Finding explain_exit(Execution& execution, const EndedCommand& command, std::string_view output,
                     Finding finding, std::string_view subject, std::string_view ending = {});

// The same for a command other than the one under test.
Finding explain_helper(Execution& execution, const Command& command, Finding finding,
                       std::string_view subject, std::string_view ending = {});

// An expected exit code must be that of the command's end, and must not hide another stage's.
// `next` names the place for what came after an earlier failure.
std::optional<Finding> find_hidden_failure(const Exit& exit, Span span, std::string_view next);

// If the command seems to have missed a file that exists in the project root but not in its working
// directory, names the file and the fix.
std::optional<std::string> find_file_left_in_root(Execution& execution, const EndedCommand& command,
                                                  std::string_view output);
// The same as an error, unless the test has a CWD. Also finds an interpreter without its script.
std::optional<Finding> find_missing_input(Execution& execution, const EndedCommand& command,
                                          std::string_view output, Span span);

// Notes on variables that the test mentions and tspec has, but does not pass to commands.
std::vector<Note> explain_withheld_variables(Execution& execution);

// The working directory and environment, for -v. KEEP_ENV variables are shown by name only.
Log describe_environment(Execution& execution, const Launch& launch);

}  // namespace tspec
