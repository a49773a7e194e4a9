// tspec list
#include "cli/stream.hpp"
#include "cli/workspace.hpp"
#include "compiler/expand/resolve.hpp"
#include "grammar/visible.hpp"

namespace tspec {

int list_command(const Options& options) {
  Workspace workspace(options, Workspace::Warnings::Hide);
  const Plan plan = options.hash ? workspace.compile(workspace.select()) : Plan{workspace.select()};
  std::string lines;
  for (const Test* test : plan.tests) {
    if (options.hash) lines += hash_of(*test, workspace.world(), plan.code) + " ";
    lines += visible_line(test->identity.id) + "\n";
  }
  standard_output().write(lines);
  return kAllWell;
}

}  // namespace tspec
