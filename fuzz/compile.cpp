// Whatever the checker accepts is expanded, lowered to IR, verified and compiled. Then the code
// runs, with steps that only evaluate their arguments, and must do the same when it is optimised.
#include "compiler/codegen/jit.hpp"
#include "compiler/expand/expand.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/sandbox.hpp"
#include "fuzz/targets.hpp"
#include "runtime/properties/choices.hpp"
#include "runtime/values/show.hpp"

namespace tspec::fuzz {
namespace {

constexpr std::size_t kMostTestsRun = 4;
constexpr std::size_t kOperationCount = 0
#define SETTING(...) +1  // NOLINT(bugprone-macro-parentheses)
#define OPERATION SETTING
#include "runtime/plan/operations.def"
    ;

// An attempt that runs nothing, and notes each step and value.
class DryRun : public EvaluationContext {
 public:
  DryRun(const Test& test, const MachineCode& code)
      : code_(code), evaluator_(scratch_world(), code, test, *this, arena_) {
    ration(arena_);
    evaluator_.choices = &choices_;
    choices_.start_random(1);
    run(*test.procedure);
  }

  static bool enter(Execution* execution, const Step* step) {
    return reinterpret_cast<DryRun*>(execution)->take(*step);
  }

  std::string transcript;

 private:
  int before_pid() override { return 1; }
  std::string program() override { return "program"; }
  std::string program_file() override { return "file"; }
  const CommandResult& outcome() override { return outcome_; }
  std::string capture(std::string_view /*name*/) override { return "12"; }
  ServiceAddress service(std::string_view /*name*/) override { return {}; }

  void run(const Procedure& procedure) {
    for (const Step* step : procedure.steps) {
      if (phase_of(step->op) == Phase::Setting) take(*step);
    }
    code_.procedures.at(procedure.id)(reinterpret_cast<Execution*>(this), procedure.steps.data());
  }

  bool take(const Step& step) {
    transcript.append("\n").append(name_of(step.op));
    try {
      for (const Template& argument : texts_of(step))
        transcript += " " + evaluator_.render(argument);
      if (const auto* search = as<SearchStep>(step)) run(*search->example);
      for_each_field(step, [&](Field field) {
        const auto* formula = std::get_if<const Formula*>(&field);
        if (!formula || !*formula) return;
        const Slot value = evaluator_.evaluate(**formula);
        if (is<DrawStep>(&step)) evaluator_.drawn.push_back(value);
        transcript += " " + show_quoted(evaluator_, value, *(*formula)->type, 200);
      });
      return true;
    } catch (const EvaluationError& error) {
      transcript.append(" fails: ").append(error.what());
      return false;
    }
  }

  const MachineCode& code_;
  CommandResult outcome_{"1 a\nb\n", "1 a\n", "b\n"};
  Arena arena_;
  Choices choices_;
  Evaluator evaluator_;
};

std::string transcript_of(const Program& program, const std::vector<Test>& tests, bool optimises) {
  Roots roots;
  for (const Declaration& each : program.declarations) roots.procedures.push_back(each.procedure);
  // Also the functions that no test calls, unless they are a module's.
  for (const Routine& routine : program.routines) {
    const SourceFile* file = routine.formula.span.file;
    if (file && file->name() == "a.tspec" && !routine.function_name.empty())
      roots.formulas.push_back(&routine.formula);
  }
  const std::vector<OperationEntry> operations(kOperationCount, &DryRun::enter);
  const Jit jit(program, find_shapes(program, std::move(roots)), {operations, confined_library()},
                optimises);
  std::string transcript;
  for (const Test& test : std::span(tests).first(std::min(tests.size(), kMostTestsRun)))
    transcript += DryRun(test, jit.code()).transcript;
  return transcript;
}

}  // namespace

bool compile_if_accepted(std::string_view input) {
  Project project(files_of(input));
  if (project.diagnostics.has_errors()) return false;
  Program& program = *project.program;
  ration(program.values);
  const std::vector<Test> tests =
      expand(program, scratch_world(), {}, confined_library(), project.diagnostics).tests;
  require_presentable(project.diagnostics);
  const std::string plain = transcript_of(program, tests, false);
  const bool shows_library_fault = contains(plain, "fails: vector::") ||
                                   contains(plain, "fails: basic_string") ||
                                   contains(plain, "fails: [json.exception");
  require(!shows_library_fault || contains(input, "fail"), "errors are tspec's own", plain);
  // Optimising takes far longer, so only some inputs get it.
  if (input.size() % 16 != 0) return true;
  const std::string optimised = transcript_of(program, tests, true);
  require(optimised == plain, "optimising changes nothing", plain + "\n" + optimised);
  return true;
}

void compile(std::string_view input) { compile_if_accepted(input); }

}  // namespace tspec::fuzz
