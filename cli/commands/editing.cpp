// tspec fmt and tspec lsp
#include <fmt/core.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"
#include "driver/format.hpp"
#include "driver/input.hpp"
#include "driver/project.hpp"
#include "editors/server/server.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

struct FormatOptions {
  std::vector<std::string> paths;
  bool only_checks = false;
};

int compare(const SourceFile& file, std::string_view wanted) {
  if (file.text() == wanted) return kAllWell;
  const auto offset = std::ranges::mismatch(file.text(), wanted).in1 - file.text().begin();
  // GitHub's runner obeys a line that starts with "::".
  const std::string path = (trim(file.name()).starts_with("::") ? "./" : "") + file.name();
  standard_output().write(
      fmt::format("{}:{}: not formatted\n", printable_line(path), file.position(offset).line));
  return kTestFailed;
}

int format_file(const std::string& path, bool only_checks) try {
  const SourceFile file(path, real_disk().read(path));
  const std::string text = formatted(file, notices());
  if (only_checks || text == file.text()) return compare(file, text);
  save_formatted(file, text);
  standard_output().write(fmt::format("formatted {}\n", printable_line(path)));
  return kAllWell;
} catch (const std::exception& error) {
  notices().error(error.what());
  return kBadInput;
}

int format_all(const FormatOptions& options) {
  if (std::ranges::count(options.paths, "-") > 0) {
    if (options.paths.size() > 1)
      throw UserError("`-` is stdin, and cannot stand beside other paths");
    const SourceFile file("<stdin>", read_stream("-", kMaxFileBytes));
    const std::string text = formatted(file, notices());
    if (options.only_checks) return compare(file, text);
    standard_output().write(text);
    return kAllWell;
  }
  int worst = kAllWell;
  for (const std::string& path : files_to_format(options.paths))
    worst = std::max(worst, format_file(path, options.only_checks));
  return worst;
}

int serve_editor() {
  using Path = std::filesystem::path;
  const lsp::Host host{
      .disk = real_disk(),
      .project_file = [](const Path& folder) -> std::optional<Path> {
        const std::optional<Path> root = find_project(folder);
        return root ? std::optional(*root / kProjectFile) : std::nullopt;
      },
      .suites = [](const Path& root,
                   const auto& patterns) { return discover(root, root, patterns); },
      .write =
          [](std::string_view bytes) {
            standard_output().write(bytes);
            return standard_output().failure() == 0;
          },
      .version = TSPEC_VERSION};
  return lsp::serve(STDIN_FILENO, host);
}

}  // namespace

void add_fmt(Subcommand top) {
  Subcommand command = top.subcommand("fmt", "Align tables and continued lines");
  auto& options = command.make<FormatOptions>();
  command.option("paths", options.paths, "PATH",
                 "Files and folders, or - for stdin; the root by default");
  command.flag("--check", options.only_checks,
               "Write nothing, and exit with 1 if a file would change");
  command.action([&] { return format_all(options); });
}

void add_lsp(Subcommand top) {
  Subcommand command = top.subcommand("lsp", "Serve an editor, by the Language Server Protocol");
  command.flag("--stdio", command.make<bool>(), "Talk on stdin and stdout, as is the default");
  command.option("--clientProcessId", command.make<std::string>(), "PID",
                 "Accepted, as editors pass it; the server ends with its input");
  command.action(serve_editor);
}

}  // namespace tspec
