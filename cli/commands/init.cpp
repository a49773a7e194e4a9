// tspec init
#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"
#include "driver/options.hpp"
#include "driver/rerun_command.hpp"

namespace tspec {
namespace {

constexpr std::string_view kFirstSuite =
    R"(# Blank lines separate tests. `tspec explain EXPECT` describes a directive.
# Each test runs in an empty folder of its own. `BIN build` puts your programs on its PATH, and
# `COPY data` brings in your files.

NAME sorts numbers
RUN printf '10\n9\n' | sort -n
EXPECT_OUTPUT 9
              10

NAME rejects an unknown flag
RUN sort --bogus
EXPECT_STDERR bogus
RETURN_CODE 2

NAME sorts a file in place
FILE fruit.txt
  pear
  apple
RUN sort -o fruit.txt fruit.txt
THEN head -n 1 fruit.txt
EXPECT_LINE apple
)";

namespace fs = std::filesystem;

int write_first_suite(fs::path path) {
  if (path.empty() || !path.has_filename() || fs::is_directory(path)) path /= "first.tspec";
  if (!path.has_extension()) path += ".tspec";
  if (fs::exists(fs::symlink_status(path))) {
    throw UserError(fmt::format(
        "{} exists already; name another file, as in `tspec init more.tspec`", path.native()));
  }
  replace_file(path, kFirstSuite);
  standard_output().write(fmt::format("wrote {}\nnext: tspec run {}\n",
                                      printable_line(path.native()),
                                      printable_line(shell_word(path))));
  return kAllWell;
}

}  // namespace

void add_init(Subcommand top) {
  Subcommand command = top.subcommand("init", "Write a first suite");
  auto& file = command.make<std::string>();
  command.option("file", file, "", "Where (default: first.tspec)");
  command.action([&] { return write_first_suite(file); });
}

}  // namespace tspec
