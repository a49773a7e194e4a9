#include "driver/run_planner.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "driver/run/caching.hpp"
#include "tools/history/failure_notes.hpp"

namespace tspec {
namespace {

KnownIds read_known_file(const std::string& path) try {
  const std::string text = read_file(path, 4 * kMaxFileBytes);
  if (!is_utf8_text(text)) throw std::runtime_error(path + " is not UTF-8 text");
  return read_known_ids(text);
} catch (const std::runtime_error& error) {
  throw UserError(std::string("EARLY_FLAKE_DETECTION: ") + error.what() +
                  "; save the output of `tspec list` there");
}

// The suites' files, by which a note tells two tests with one id apart.
class SuiteFiles {
 public:
  explicit SuiteFiles(const Workspace& workspace)
      : request_(workspace.request()),
        listed_(request_.all_suites.begin(), request_.all_suites.end()) {
    for (const Unit& unit : workspace.program().units) paths_[unit.source.get()] = unit.path;
  }

  std::string key_of(const TestIdentity& test) const {
    return paths_.at(test.suite_file).lexically_relative(request_.root).native() + '\0' + test.id;
  }

  // No search of the root finds its suite, so another run's test may have the same id.
  bool may_share_id(const TestIdentity& test) const {
    const std::filesystem::path& path = paths_.at(test.suite_file);
    return path.parent_path() != request_.root && !listed_.contains(path);
  }

 private:
  const CheckRequest& request_;
  std::set<std::filesystem::path> listed_;
  std::map<const SourceFile*, std::filesystem::path> paths_;
};

// A service that fails at its end is no test, and can be run again only through these.
std::set<const TestIdentity*> users_of_failed_services(const Workspace& workspace,
                                                       const RunResult& run) {
  std::set<const TestIdentity*> users;
  if (run.tests.empty() || !run.tests.back().test.is_service) return users;
  const auto has_failed = [&](const Procedure* service) {
    return std::ranges::any_of(run.tests, [&](const TestResult& result) {
      return result.test.is_service && result.test.name == service->name;
    });
  };
  for (const Test& test : workspace.all_tests()) {
    if (std::ranges::any_of(services_needed_by({test.procedure}), has_failed))
      users.insert(&test.identity);
  }
  return users;
}

}  // namespace

History open_history(const Workspace& workspace) {
  return {workspace.world().root, [&](const std::string& text) { workspace.notices().warn(text); }};
}

RunPlanner::RunPlanner(const SelectionOptions& options, const Workspace& workspace,
                       bool uses_history)
    : options_(options),
      workspace_(workspace),
      uses_history_(uses_history),
      history_(open_history(workspace)) {}

const std::optional<LatestById>& RunPlanner::latest() {
  if (!latest_) latest_ = uses_history_ ? history_.latest() : LatestById{};
  return *latest_;
}

std::vector<const Test*> RunPlanner::select() {
  std::vector<const Test*> tests = workspace_.select(options_.filter);
  reasons_ = affected_suites(options_, workspace_);
  if (reasons_) {
    const std::size_t all = tests.size();
    std::erase_if(tests, [&](const Test* test) {
      return !reasons_->contains(test->identity.suite_file) &&
             !(options_.leaves_cached_to_cache && is_cacheable(test));
    });
    if (!options_.leaves_cached_to_cache || std::ranges::none_of(tests, is_cacheable))
      workspace_.notices().note("the change affects " + std::to_string(tests.size()) + " of " +
                                counted(all, "test"));
  }
  if (!options_.last_failed || tests.empty()) return tests;
  if (!uses_history_)
    throw UserError("--last-failed needs the history, which --no-history turns off");
  const FailureNotes notes(workspace_.world().root);
  if (!latest() || (latest()->empty() && notes.empty()) || !notes.can_write()) {
    workspace_.notices().warn("the history cannot say what failed last, so nothing is left out");
    return tests;
  }
  const SuiteFiles files(workspace_);
  std::erase_if(tests, [&](const Test* test) {
    if (notes.has(files.key_of(test->identity))) return false;
    const auto found = latest()->find(visible(test->identity.id));
    return found == latest()->end() || !found->second.has_failed;
  });
  if (tests.empty())
    throw NothingSelected("--last-failed: the history has no failure of these tests");
  return tests;
}

void RunPlanner::narrow_by_annotation(Plan& plan, bool drops_skipped) const {
  const bool keeps_flaky = options_.flaky == FlakyTests::Only;
  if (!keeps_flaky && (!drops_skipped || options_.flaky != FlakyTests::Skip)) return;
  if (plan.tests.empty()) return;
  std::erase_if(plan.tests, [&](const Test* test) {
    const Traits& traits = *test->traits;
    if (keeps_flaky) return !traits.fault && !traits.flaky;
    const Treatment treatment =
        treat(test->identity, traits, workspace_.policy(), false, {.skips_flaky = true});
    return traits.flaky && treatment.instead && treatment.instead->status == Status::Skip;
  });
  if (plan.tests.empty())
    throw NothingSelected("--flaky " + options_.flaky_word() + " leaves no test");
}

std::optional<KnownIds> RunPlanner::known_ids() {
  if (given_ids_) return *given_ids_;
  const Policy& policy = workspace_.policy();
  if (!policy.detects_early) return std::nullopt;
  KnownIds known;
  if (policy.known_file) {
    known = read_known_file(path_from(workspace_.world().root, *policy.known_file));
  } else if (latest()) {
    for (const auto& entry : *latest()) known.insert(visible_line(entry.first));
  }
  const std::string obstacle = why_not_detect(workspace_.all_tests(), known);
  if (obstacle.empty()) return known;
  workspace_.notices().warn("EARLY_FLAKE_DETECTION is off for this run: " + obstacle);
  return std::nullopt;
}

std::vector<Treatment> RunPlanner::treatments(const Plan& plan, bool fails_on_flaky,
                                              std::size_t runs) {
  const std::optional<KnownIds> known = known_ids();
  const RetryOptions options{options_.flaky == FlakyTests::Skip, fails_on_flaky, runs};
  return mapped(plan.tests, [&](const Test* test) {
    return treat(test->identity, *test->traits, workspace_.policy(),
                 known && is_new(test->identity, *known), options);
  });
}

std::vector<double> RunPlanner::expected_seconds(const Plan& plan) {
  if (plan.tests.size() < 2 || !latest() || latest()->empty()) return {};
  return mapped(plan.tests, [&](const Test* test) {
    const auto found = latest()->find(visible(test->identity.id));
    // A test that has never run may be the slowest.
    return found == latest()->end() ? HUGE_VAL : found->second.seconds;
  });
}

void RunPlanner::record(const RunResult& run, bool is_typical) {
  if (!uses_history_) return;
  const bool is_stored = is_typical && history_.record(run);
  FailureNotes notes(workspace_.world().root);
  if (notes.empty() && std::ranges::none_of(run.tests, &TestResult::fails_run)) return;
  const SuiteFiles files(workspace_);
  const std::set<const TestIdentity*> to_blame = users_of_failed_services(workspace_, run);
  bool is_noted = true;
  for (const TestResult& result : run.tests) {
    if (result.test.is_service || result.status == Status::Skip ||
        result.status == Status::Cancelled)
      continue;
    const TestIdentity& test = workspace_.all_tests()[result.position].identity;
    const bool is_blamed = to_blame.contains(&test);
    if (!result.fails_run() && !is_blamed) {
      if (is_typical) notes.remove(files.key_of(test));
    } else if (is_blamed || !is_stored || files.may_share_id(test)) {
      is_noted &= notes.add(files.key_of(test));
    }
  }
  if (!is_stored && !is_noted)
    workspace_.notices().warn(
        "no folder can be written, so --last-failed will not know of these failures");
}

}  // namespace tspec
