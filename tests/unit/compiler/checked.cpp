#include "tests/unit/compiler/checked.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "compiler/expand/expand.hpp"
#include "grammar/fragments.hpp"

namespace tspec {

Checked::Checked(const std::string& suite, Files others, const Adjust& adjust) {
  others["a.tspec"] = suite;
  const MemoryDisk disk(others);
  CheckRequest request = disk.request();
  if (adjust) adjust(request);
  program = check(request, disk, diagnostics);
  tests = expand(*program, world, {}, diagnostics).tests;
}

Strings Checked::findings() const {
  Strings found;
  for (const Diagnostic& each : diagnostics.sorted()) {
    found.push_back(fmt::format("{}@{}", describe(each.code).name,
                                each.span.file ? each.span.position().line : 0));
  }
  return found;
}

std::string Checked::report() const {
  std::string text;
  for (const Diagnostic& each : diagnostics.sorted()) text += render(each, {});
  return text;
}

Strings Checked::ids() const {
  Strings found;
  for (const Test& test : tests) found.push_back(test.identity.id);
  return found;
}

Shapes Checked::shapes() const {
  if (diagnostics.has_errors()) throw std::runtime_error(report());
  Roots roots;
  for (const Test& test : tests) roots.procedures.push_back(test.procedure);
  return find_shapes(*program, std::move(roots));
}

const MachineCode& Checked::code() {
  if (!jit_) {
    Shapes expressions = shapes();
    expressions.procedures.clear();
    jit_.emplace(*program, expressions, RuntimeEntries{.library = library_entries()});
  }
  return jit_->code();
}

Strings Checked::texts(Op op, std::size_t test) {
  EvaluationContext outside;
  Arena arena;
  const MachineCode& compiled = code();
  Evaluator evaluator(world, compiled, tests.at(test), outside, arena);
  Strings found;
  for (const Step* step : tests[test].procedure->steps) {
    if (step->op != op) continue;
    for (const Template& argument : texts_of(*step)) found.push_back(evaluator.render(argument));
  }
  return found;
}

Strings evaluate_all(const Strings& expressions, const std::string& definitions,
                     const std::string& root) {
  std::string suite = definitions;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    suite += fmt::format("\n\nNAME t{}\nLET shown = repr({})\n", i, expressions[i]) +
             "RUN subject\nEXPECT_OUTPUT {{shown}}\n";
  }
  Checked checked(suite);
  checked.world.root = root;
  Strings results;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    try {
      results.push_back(checked.texts(Op::expect_output, i).at(0));
    } catch (const EvaluationError& error) {
      results.push_back(std::string("error: ") + error.what());
    }
  }
  return results;
}

std::string literal_of(std::string_view bytes) { return '"' + write_escapes(bytes) + '"'; }

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

ScratchFolder::ScratchFolder()
    : path(make_unique_folder(std::filesystem::temp_directory_path() / "tspec-test-")) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace tspec
