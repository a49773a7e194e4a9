#include "driver/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "compiler/expand/used_files.hpp"
#include "driver/project.hpp"
#include "runtime/attempt/worker_context.hpp"
#include "runtime/policy/traits.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

Narrowing read_narrowing(const InputOptions& options) {
  Narrowing narrowing;
  for (const std::string& choice : options.matrix) {
    auto [name, value] = split_assignment(choice, "--matrix");
    narrowing[name].insert(std::move(value));
  }
  return narrowing;
}

// An id without its [values] stands for all rows and cells, unless a test has just that id.
Selection with_rows(Selection selection, const std::vector<Test>& tests) {
  if (selection.ids.empty()) return selection;
  std::set<std::string> stems(selection.ids.begin(), selection.ids.end());
  for (const Test& test : tests) stems.erase(test.identity.id);
  std::set<std::string> found;
  for (const Test& test : tests) {
    const std::string stem = test.identity.suite + "." + test.identity.name;
    if (!stems.contains(stem)) continue;
    selection.ids.push_back(test.identity.id);
    found.insert(stem);
  }
  std::erase_if(selection.ids, [&](const std::string& id) { return found.contains(id); });
  return selection;
}

bool holds_line(const Layer& block, std::size_t line) {
  Span whole = block.head->span;
  const auto widen = [&](const Directive* directive) {
    whole = {whole.file, std::min(whole.begin, directive->span.begin),
             std::max(whole.end, directive->span.end)};
  };
  std::ranges::for_each(block.directives, widen);
  for (const Layer& step : block.steps) {
    widen(step.head);
    std::ranges::for_each(step.directives, widen);
  }
  return block.document ||
         (whole.position().line <= line && line <= whole.file->position(whole.end).line);
}

// Of a suite that was named as FILE:LINE, keeps only the tests whose blocks hold such a line.
void narrow_to_lines(std::vector<const Test*>& tests, const CheckRequest& request,
                     const Program& program) {
  std::map<const SourceFile*, std::set<std::uint32_t>> wanted;
  for (const auto& [path, line] : request.lines) {
    const auto unit =
        std::ranges::find(program.units, real_disk().identity(path),
                          [](const Unit& each) { return real_disk().identity(each.path); });
    const auto block = std::ranges::find_if(
        unit->tests, [&, at = line](const Layer& test) { return holds_line(test, at); });
    if (block == unit->tests.end())
      throw NothingSelected(fmt::format("line {} of {} is in no test", line, unit->source->name()));
    wanted[unit->source.get()].insert(block->head->span.begin);
  }
  std::erase_if(tests, [&](const Test* test) {
    const auto& [file, begin, end] = test->procedure->span;
    const auto found = wanted.find(test->identity.suite_file);
    return found != wanted.end() && (file != found->first || !found->second.contains(begin));
  });
}

}  // namespace

Workspace::Workspace(const InputOptions& inputs, Notices& notices, Warnings warnings)
    : Workspace(inputs, notices, warnings, locate(inputs), real_disk()) {}

Workspace::Workspace(const InputOptions& inputs, Notices& notices, Warnings warnings,
                     CheckRequest request, const Disk& disk)
    : notices_(notices), request_(std::move(request)), world_{request_.root, inputs.arguments} {
  Diagnostics diagnostics;
  program_ = check(request_, disk, diagnostics);
  Expansion expansion = expand(*program_, world_, read_narrowing(inputs), diagnostics);
  tests_ = std::move(expansion.tests);
  for (Test& test : tests_) test.position = &test - tests_.data();

  std::size_t errors = 0;
  for (const Diagnostic& diagnostic : diagnostics.sorted()) {
    const bool is_error = describe(diagnostic.code).severity == Severity::Error;
    ++(is_error ? errors : warning_count_);
    if (is_error || warnings == Warnings::Show) notices.show(diagnostic);
  }
  if (diagnostics.has_errors()) {
    throw UserError(fmt::format("found {}, so nothing was run; `tspec explain CODE` says more",
                                counted(errors, "error")));
  }
  for (const Unit& unit : program_->units) {
    const auto is_named = [&](const std::string& path) {
      return path.ends_with(unit.path.filename().native());
    };
    if (unit.document && unit.tests.empty() && std::ranges::any_of(inputs.paths, is_named))
      notices.warn(unit.source->name() +
                   " has no `console` block with a command, so it is no test");
  }
  for (const auto& [name, suggestion] : program_->unused_settings) {
    const std::string problem = fmt::format("--set {0}: no test uses {{{{{0}}}}}", name);
    // After a typo the default would be tested, in place of what was asked for.
    if (!suggestion.empty()) throw UserError(fmt::format("{}; {}", problem, suggestion));
    notices.warn(problem);
  }
  for (const auto& [name, values] : expansion.unmatched) {
    throw NothingSelected(fmt::format("--matrix: no test has {}={}", name, *values.begin()));
  }
}

const Ownership& Workspace::ownership() const {
  if (!std::exchange(knows_used_files_, true)) add_used_files(*program_, tests_, world_);
  return program_->ownership;
}

std::vector<const Test*> Workspace::select(const Selection& wanted) const {
  const Selection selection = with_rows(wanted, tests_);
  if (tests_.empty()) {
    throw NothingSelected(request_.suites.empty()
                              ? "found no suite; `tspec init` writes a first one"
                              : "the suites hold no test");
  }
  std::vector<const Test*> selected = tspec::select(tests_, selection);
  if (!request_.lines.empty()) narrow_to_lines(selected, request_, *program_);
  // One wrong id among several would otherwise go unnoticed.
  std::set<std::string_view> unknown(selection.ids.begin(), selection.ids.end());
  for (const Test& test : tests_) {
    if (unknown.empty()) break;
    unknown.erase(test.identity.id);
    unknown.erase(visible_line(test.identity.id));
  }
  if (!unknown.empty()) {
    const auto ids = mapped(tests_, [](auto& test) { return std::string_view(test.identity.id); });
    throw NothingSelected(
        fmt::format("no test has the id {}: {}", in_quotes(*unknown.begin()),
                    did_you_mean(*unknown.begin(), ids, "`tspec list` shows them all")));
  }
  if (selection.variable) {
    const std::size_t kept = tspec::select(tests_, {.filters = selection.filters}).size();
    if (kept < tests_.size()) {
      notices_.note(fmt::format("{}={} selects {} of {}", *selection.variable,
                                in_quotes(selection.filters[0]), kept,
                                counted(tests_.size(), "test")));
    }
  }
  if (!selected.empty()) return selected;
  const std::string filter =
      selection.filters.empty()
          ? ""
          : fmt::format(" (the filter is {})", in_quotes(selection.filters[0]));
  throw NothingSelected(
      fmt::format("selected nothing out of {}{}", counted(tests_.size(), "test"), filter));
}

Shapes Workspace::shapes_of(const std::vector<const Test*>& tests) const {
  return find_shapes(*program_, {.procedures = mapped(tests, &Test::procedure)});
}

Plan Workspace::compile(std::vector<const Test*> tests, bool optimises) {
  jit_.emplace(*program_, shapes_of(tests), RuntimeEntries{operation_entries(), library_entries()},
               optimises);
  Plan plan{std::move(tests), jit_->code(), &world_};
  for (const Test* test : plan.tests)
    tests_[test->position].traits =
        std::make_shared<Traits>(read_traits(*test, plan, request_.now));
  return plan;
}

Plan Workspace::compile_all() {
  return compile(mapped(tests_, [](const Test& test) { return &test; }));
}

}  // namespace tspec
