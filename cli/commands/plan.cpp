// tspec plan
#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/stream.hpp"
#include "cli/workspace.hpp"
#include "compiler/expand/resolve.hpp"

namespace tspec {

int plan_command(const Options& options) {
  Workspace workspace(options, Workspace::Warnings::Hide);
  const std::vector<const Test*> tests = workspace.select();
  const Shapes shapes = workspace.shapes_of(tests);
  if (options.emit == "llvm") {
    standard_output().write(print_ir(shapes));
    return kAllWell;
  }

  const Plan plan = workspace.compile(tests);
  std::map<const Procedure*, std::string_view> symbols;
  for (const auto& shape : shapes.procedures) {
    for (const Procedure* procedure : shape.members) symbols[procedure] = shape.symbol;
  }
  const auto print = [&](const Test& test) {
    standard_output().write(without_ci_markers(
        fmt::format("{} (@{})\n{}\n", visible_line(test.identity.id), symbols.at(test.procedure),
                    describe_steps(test, workspace.world(), plan.code))));
  };
  std::vector<const Procedure*> procedures;
  for (const Test* test : tests) {
    procedures.push_back(test->procedure);
    print(*test);
  }
  for (const Procedure* service : services_needed_by(procedures))
    print({{.id = "SERVICE " + service->name}, service});
  standard_output().write(fmt::format(
      "{} in {}, with {} of expressions\n", counted(tests.size(), "test"),
      counted(shapes.procedures.size(), "shape"), counted(shapes.routines.size(), "shape")));
  return kAllWell;
}

}  // namespace tspec
