#include "cli/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/suggest.hpp"
#include "base/visible.hpp"
#include "cli/project.hpp"
#include "cli/stream.hpp"
#include "cli/word_wrap.hpp"
#include "compiler/expand/expand.hpp"
#include "compiler/expand/used_files.hpp"
#include "runtime/attempt/workplace.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

Narrowing read_narrowing(const Options& options) {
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

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Workspace::Workspace(const Options& options, Warnings warnings)
    : Workspace(options, warnings, locate(options), real_disk()) {}

Workspace::Workspace(const Options& options, Warnings warnings, CheckRequest request,
                     const Disk& disk)
    : options_(options), request_(std::move(request)), world_{request_.root, options.arguments} {
  Diagnostics diagnostics;
  program_ = check(request_, disk, diagnostics);
  Expansion expansion = expand(*program_, world_, read_narrowing(options), diagnostics);
  tests_ = std::move(expansion.tests);

  std::size_t errors = 0;
  OutputStream& stream = standard_error();
  for (const Diagnostic& diagnostic : diagnostics.sorted()) {
    const bool is_error = describe(diagnostic.code).severity == Severity::Error;
    ++(is_error ? errors : warning_count_);
    if (is_error || warnings == Warnings::Show)
      stream.write(with_wrapped_advice(render(diagnostic, stream.palette()), stream.columns()) +
                   "\n");
  }
  if (diagnostics.has_errors()) {
    throw Refusal(fmt::format("found {}, so nothing was run; `tspec explain CODE` says more",
                              counted(errors, "error")));
  }
  for (const auto& [name, suggestion] : program_->unused_settings) {
    const std::string problem = fmt::format("--set {0}: no test uses {{{{{0}}}}}", name);
    // After a typo the default would be tested, in place of what was asked for.
    if (!suggestion.empty()) throw Refusal(fmt::format("{}; {}", problem, suggestion));
    complain("warning", problem);
  }
  for (const auto& [name, values] : expansion.unmatched) {
    throw Refusal(fmt::format("--matrix: no test has {}={}", name, *values.begin()),
                  kNothingSelected);
  }
}

const Ownership& Workspace::ownership() const {
  if (!std::exchange(knows_used_files_, true)) add_used_files(*program_, tests_, world_);
  return program_->ownership;
}

std::vector<const Test*> Workspace::select() const {
  const Selection selection = with_rows(options_.selection, tests_);
  if (tests_.empty()) {
    throw Refusal(request_.suites.empty() ? "found no suite; `tspec init` writes a first one"
                                          : "the suites hold no test",
                  kNothingSelected);
  }
  std::vector<const Test*> selected = tspec::select(tests_, selection);
  // One wrong id among several would otherwise go unnoticed.
  std::set<std::string_view> unknown(selection.ids.begin(), selection.ids.end());
  for (const Test& test : tests_) {
    if (unknown.empty()) break;
    unknown.erase(test.identity.id);
    unknown.erase(visible_line(test.identity.id));
  }
  if (!unknown.empty()) {
    std::vector<std::string_view> ids(tests_.size());
    std::ranges::transform(tests_, ids.begin(),
                           [](const Test& test) { return std::string_view(test.identity.id); });
    throw Refusal(fmt::format("no test has the id {}: {}", in_quotes(*unknown.begin()),
                              did_you_mean(*unknown.begin(), ids, "`tspec list` shows them all")),
                  kNothingSelected);
  }
  if (selection.is_from_environment) {
    const std::size_t kept = tspec::select(tests_, {.filters = selection.filters}).size();
    if (kept < tests_.size()) {
      complain("note",
               fmt::format("TEST_FILTER={} selects {} of {}", in_quotes(selection.filters[0]), kept,
                           counted(tests_.size(), "test")));
    }
  }
  if (!selected.empty()) return selected;
  const std::string filter =
      selection.filters.empty()
          ? ""
          : fmt::format(" (the filter is {})", in_quotes(selection.filters[0]));
  throw Refusal(fmt::format("selected nothing out of {}{}", counted(tests_.size(), "test"), filter),
                kNothingSelected);
}

Shapes Workspace::shapes_of(const std::vector<const Test*>& tests) const {
  Roots roots;
  roots.procedures.reserve(tests.size());
  for (const Test* test : tests) roots.procedures.push_back(test->procedure);
  return find_shapes(*program_, std::move(roots));
}

Plan Workspace::compile(std::vector<const Test*> tests, bool optimises) {
  jit_.emplace(*program_, shapes_of(tests), RuntimeEntries{operation_entries(), library_entries()},
               optimises);
  return {std::move(tests), jit_->code()};
}

}  // namespace tspec
