// tspec shell: the user's own commands, in place of the test's.
#include <fmt/core.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::steps {

bool open_shell(Execution& execution, ShellInvocation invocation) {
  std::string start;
  for (const bash::SourcedFile& file : invocation.sourced)
    start += ". " + bash::shell_quoted(file.path) + "\n";
  const bool is_interactive = isatty(STDIN_FILENO) != 0;
  Launch& launch = invocation.launch;
  if (is_interactive) {
    start += fmt::format("PS1='tspec \\W> '\nunset HISTFILE\nhistory -s -- {}\n",
                         bash::shell_quoted(invocation.script));
    const auto terminal = find_variable(inherited_environment(), "TERM");
    if (terminal && !find_variable(launch.environment, "TERM"))
      set_variable(launch.environment, "TERM", *terminal);
    write_all(
        STDERR_FILENO,
        fmt::format(
            "In {}, where the test would run this (press Up for it; `exit` cleans up):\n  {}\n",
            visible_line(launch.folder), replace_all(visible(invocation.script), "\n", "\n  ")),
        "cannot write to stderr");
  } else {
    start += "unset BASH_ENV\n";
  }
  const std::string start_file = execution.processes().shell_folder().prepare() + "/start.bash";
  create_file(start_file, start, 0600);
  launch.program = bash::kProgram;
  launch.arguments = {"bash"};
  if (is_interactive) {
    launch.arguments.insert(launch.arguments.end(), {"--rcfile", start_file, "-i"});
  } else {
    launch.arguments.emplace_back("--norc");
    set_variable(launch.environment, "BASH_ENV", start_file);
  }
  const Command& shell =
      execution.processes().start(std::move(invocation), {.output = IoOptions::Output::Inherited});
  execution.processes().wait_until([&] { return shell.exit.has_value(); }, {});
  execution.processes().stop({&shell});
  execution.attempt.settings.is_tracked = false;
  return execution.skip(std::string(kShellWasOpened));
}

}  // namespace tspec::steps
