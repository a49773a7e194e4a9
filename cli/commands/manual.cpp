// tspec manual and tspec completion, which read the description that parses the command line.
#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"

namespace tspec {
namespace {

int print(std::string (*render)(const manual::Usage&)) {
  standard_output().write(render(whole_usage()));
  return kAllWell;
}

}  // namespace

void add_completion(Subcommand top) {
  Subcommand command = top.subcommand("completion", "Print a shell's completion script");
  auto& shell = command.make<std::string>();
  command.option("shell", shell, "", "The shell").among({"bash", "zsh", "fish"}).required();
  command.action([&] {
    if (shell == "bash") return print(manual::bash_completion);
    return print(shell == "zsh" ? manual::zsh_completion : manual::fish_completion);
  });
}

void add_manual(Subcommand top) {
  top.subcommand("manual", "Print the man page, for `man -l -`").action([] {
    return print(manual::man_page);
  });
}

}  // namespace tspec
