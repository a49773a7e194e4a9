#include "driver/init/first_suite.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "driver/init/project_program.hpp"
#include "driver/options.hpp"
#include "runtime/regex/regex.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIntroduction =
    R"(# Blank lines separate tests. `tspec explain EXPECT` describes a directive.
# Each test runs in an empty folder of its own. BIN puts your programs on its PATH, and
# `COPY data` brings in your files.
)";

constexpr std::string_view kTestsOfSort = R"(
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

constexpr std::string_view kTestsOfProgram = R"(
NAME explains itself
RUN {0} {1}
EXPECT (?i)usage

# Write commands here, and `tspec run --update` fills in what they print:
#
# NAME does its job
# TRANSCRIPT
#   $ {0} some arguments
)";

// What `project`, the text of project.tspec, says already is left out.
std::string tests_of(const ProjectProgram& program, std::string_view project) {
  std::string defaults;
  const auto add = [&](const std::string& directive, const std::string& text) {
    if (!text.empty() && !Regex("^" + directive + " ").search(project))
      defaults += directive + " " + text + "\n";
  };
  add("BUILD", program.build);
  add("BIN", program.bin);
  std::string text = program.command.empty() ? "" : "\nVAR program " + program.command + "\n";
  if (!defaults.empty()) text += "\nSUITE\n" + defaults;
  return text + fmt::format(kTestsOfProgram, program.command.empty() ? program.name : "{{program}}",
                            program.help_option);
}

}  // namespace

FirstSuite write_first_suite(fs::path path) {
  if (path.empty() || !path.has_filename() || fs::is_directory(path)) path /= "first.tspec";
  if (!path.has_extension()) path += ".tspec";
  if (fs::exists(fs::symlink_status(path))) {
    throw UserError(fmt::format(
        "{} exists already; name another file, as in `tspec init more.tspec`", path.native()));
  }
  const fs::path root =
      find_above(fs::absolute(path).lexically_normal().parent_path(), kProjectFile)
          .value_or(fs::current_path());
  const auto program = find_project_program(root);
  const std::string tests =
      program ? tests_of(*program, read_or_empty(root / kProjectFile, kMaxFileBytes))
              : std::string(kTestsOfSort);
  replace_file(path, std::string(kIntroduction) + tests);
  return {path, program ? program->name + ", found in " + program->source : ""};
}

}  // namespace tspec
