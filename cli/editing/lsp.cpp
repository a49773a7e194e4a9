#include "cli/editing/lsp.hpp"

#include <unistd.h>

#include "cli/project.hpp"
#include "cli/stream.hpp"
#include "editors/server/server.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {

int lsp_command(const Options& /*options*/) {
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

}  // namespace tspec
