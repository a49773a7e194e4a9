// tspec init
#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"
#include "driver/init/first_suite.hpp"
#include "driver/rerun_command.hpp"

namespace tspec {

void add_init(Subcommand top) {
  Subcommand command = top.subcommand("init", "Write a first suite for this project");
  auto& file = command.make<std::string>();
  command.option("file", file, "", "Where (default: first.tspec)");
  command.action([&] {
    const auto [path, subject] = write_first_suite(file);
    standard_output().write(
        fmt::format("wrote {}{}\nnext: tspec run {}\n", printable_line(path.native()),
                    subject.empty() ? ", which tests `sort`: no program was found here"
                                    : " for " + printable_line(subject),
                    printable_line(shell_word(path))));
    return kAllWell;
  });
}

}  // namespace tspec
