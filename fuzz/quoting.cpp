// Puts values into a command: to a shell it must be the same command, with the values as data.
// The input is the command, a string for each @ in it, and the items of a list for each %, with
// form feeds between them.
#include <algorithm>

#include "fuzz/harness.hpp"
#include "fuzz/shell_reader.hpp"
#include "fuzz/targets.hpp"
#include "grammar/fragments.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec::fuzz {
namespace {

std::string suite_of(std::string_view command) {
  const std::string written =
      replace_all(replace_all(write_escapes(command), "@", "{{one}}"), "%", "{{many}}");
  return "NAME a\nLET one = \"\"\nLET many = [\"\"]\nRETURN_CODE 0\nRUN= \"" + written + "\"\n";
}

// The test's two parameters stand in for the code of its two values, which saves starting the JIT.
template <std::size_t Index>
Slot parameter(Evaluator* evaluator, const Slot* /*constants*/) {
  return evaluator->test.parameters[Index];
}

std::string render_command(const Program& program, const Holes& holes) {
  Arena arena;
  std::vector<Slot> items;
  for (const std::string& item : holes.at('%')) items.push_back(arena.string(item));
  const Test test{.procedure = program.declarations.at(0).procedure,
                  .parameters = {arena.string(holes.at('@')[0]), arena.list(items)}};
  MachineCode code;
  for (const Routine& routine : program.routines) {
    const Type* type = routine.formula.type;
    code.formulas.push_back(type && type->item ? &parameter<1> : &parameter<0>);
  }
  const World world;
  EvaluationContext outside;
  const RunStep& run = *find_step<RunStep>(test.procedure->steps);
  return Evaluator(world, code, test, outside, arena).render(run.command);
}

}  // namespace

void quoting(std::string_view input) {
  const auto parts = split(input, "\f");
  const std::string_view command = parts[0];
  if (parts.size() < 2 || contains(input, {"\0", 1}) || contains(command, "{{")) return;
  if (command.find_first_of("@%") == std::string_view::npos) return;
  const Project project({{"a.tspec", suite_of(command)}});
  if (project.diagnostics.has_errors()) return;

  const Holes holes = {{'@', {std::string(parts[1])}}, {'%', {parts.begin() + 2, parts.end()}}};
  std::string rendered;
  try {
    rendered = render_command(*project.program, holes);
  } catch (const EvaluationError& error) {
    require(contains(error.what(), "no command to run"), "only an empty command is refused",
            error.what());
    return;
  }
  // An empty list takes its quotes with it, so whether an empty word is left is not ours to say.
  const bool keeps_empty_words = parts.size() > 2 || !contains(command, "%");
  const std::string meant = read_as_shell(command, holes, keeps_empty_words);
  const std::string found = read_as_shell(rendered, {}, keeps_empty_words);
  require(found == meant, "values stay data", rendered + "\n" + meant + "\n" + found);
}

}  // namespace tspec::fuzz
