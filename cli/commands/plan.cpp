// tspec plan
#include <fmt/core.h>

#include "base/visible.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/stream.hpp"
#include "compiler/expand/resolve.hpp"
#include "driver/workspace.hpp"

namespace tspec {
namespace {

struct PlanOptions {
  InputOptions inputs;
  Selection filter;
  std::string emit;
};

int show_plan(const PlanOptions& options) {
  Workspace workspace(options.inputs, notices(), Workspace::Warnings::Hide);
  const std::vector<const Test*> tests = workspace.select(options.filter);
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
  for (const Test* test : tests) print(*test);
  for (const Procedure* service : services_needed_by(mapped(tests, &Test::procedure)))
    print({{.id = "SERVICE " + service->name}, service});
  standard_output().write(fmt::format(
      "{} in {}, with {} of expressions\n", counted(tests.size(), "test"),
      counted(shapes.procedures.size(), "shape"), counted(shapes.routines.size(), "shape")));
  return kAllWell;
}

}  // namespace

void add_plan(Subcommand top) {
  Subcommand command = top.subcommand("plan", "Show the steps that tests compile to");
  auto& options = command.make<PlanOptions>();
  add_filters(command, options.inputs, options.filter);
  command.option("--emit", options.emit, "", "What to print").among({"steps", "llvm"});
  command.action([&] { return show_plan(options); });
}

}  // namespace tspec
