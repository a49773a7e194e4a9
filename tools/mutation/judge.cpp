// Decides what a mutant's failures mean. A failure counts only if the mutant is its cause.
#include "tools/mutation/confinement.hpp"
#include "tools/mutation/mutant_runner.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "runtime/shell/syntax.hpp"
#include "tools/mutation/comment_use.hpp"
#include "tools/mutation/compiler_errors.hpp"
#include "tools/mutation/own_compilation.hpp"
#include "tools/mutation/reach.hpp"

namespace tspec::mutation {
namespace {

using enum Failure::Kind;

// For a test whose verdict varied: tells a flaky test from a mutant that behaves at random.
constexpr int kControlsWhenFlaky = 20;

bool is_valid_bash(std::string_view script) try {
  bash::parse(script);
  return true;
} catch (const bash::SyntaxError&) {
  return false;
}

bool is_telling(const ObservedTrial& observed) {
  const auto& failure = observed.trial.failure;
  return !observed.was_disturbed && (!failure || failure->kind == Plain);
}

class Judge {
 public:
  Judge(const JobRequest& order, const Setup& setup, MutantRunner& runner, Reply& reply)
      : order_(order), setup_(setup), runner_(runner), reply_(reply) {}

  void probe() {
    const Source& source = setup_.sources[order_.source];
    // Most changes to a condition upset TypeScript's narrowing, and still make a program that runs.
    reply_.skips_type_checks = name_of(source.language) == name_of(Language::TypeScript) &&
                               !install(without_type_checks(source.file->text())) &&
                               !runner_.test(order_.candidates);
    const std::string text = sabotaged(source.file->text(), source.language);
    reply_.verdict = judge(text);
    if (reply_.verdict.outcome != MutantStatus::Survived) return;
    // The build may keep whatever it finds, however old.
    builds_afresh_ = true;
    if (install(source.file->text()) || runner_.test(order_.candidates)) return;
    reply_.verdict = judge(text);
    reply_.builds_afresh = reply_.verdict.outcome != MutantStatus::Survived;
  }

  Verdict judge(std::string text) {
    text_ = std::move(text);
    const Source& source = setup_.sources[order_.source];
    std::optional<std::string> refusal;  // of the compiler that a test runs
    bool has_passed = false;
    for (std::span<const CandidateTest> rest = order_.candidates;; rest = rest.subspan(1)) {
      if (const auto failure = build()) {
        return {failure->kind == Timeout ? MutantStatus::TimedOut : MutantStatus::NotBuilt, "",
                failure->reason, true};
      }
      const Trial trial = runner_.try_tests(rest, Try::First);
      const auto& failure = trial.failure;
      for (const CandidateTest& candidate : rest.first(failure ? failure->position : rest.size())) {
        reply_.passed.push_back(candidate.test);
        has_passed = true;
      }
      if (!failure && refusal && !has_passed)
        return {MutantStatus::NotBuilt, "", visible_line(*refusal), true};
      if (!failure) return {};
      rest = rest.subspan(failure->position);
      const bool may_compile = order_.kind == JobRequest::Kind::Judge &&
                               !is_interpreted(source.language) &&
                               runner_.have_tests_opened(order_.source);
      auto verdict = confirm(rest.front(), *failure);
      if (!verdict) continue;
      if (!may_compile || verdict->outcome != MutantStatus::Killed) return std::move(*verdict);
      const auto error = compiler_error_about(source.path(), trial.run);
      switch (find_cause_of_failure(order_, rest.front(), text_, setup_, runner_)) {
        case CauseOfFailure::Behaviour: return std::move(*verdict);
        case CauseOfFailure::Warning: has_passed = true; break;
        case CauseOfFailure::CompilerError:
          refusal = error.value_or("the tests that compile it have not started it");
          break;
        case CauseOfFailure::Unknown:
          refusal = error.value_or("nothing shows that the tests have been able to compile it");
      }
    }
  }

  Verdict judge_mutant() {
    const Source& source = setup_.sources[order_.source];
    const std::string text = source.mutants[order_.mutant].mutated_text();
    // A script has no build that would refuse it, and any test would seem to kill it.
    if (source.language == Language::Shell && !is_valid_bash(text) &&
        is_valid_bash(source.file->text()))
      return {MutantStatus::NotBuilt, "", "it is not valid bash", true};
    Verdict verdict = judge(order_.skips_type_checks ? without_type_checks(text) : text);
    if (verdict.outcome != MutantStatus::NotBuilt) return verdict;
    // A linter in the BUILD would keep mutants out of the score that no test notices.
    if (is_interpreted(source.language))
      return runner_.test(order_.candidates) ? verdict
                                             : Verdict{.reason = "the BUILD has refused it"};
    // A header may be included where no definition can stand.
    if (runner_.is_included(order_.source) ||
        !install(without_warnings(with_idle_code(source.file->text(), source.language),
                                  source.language)))
      return verdict;
    throw std::runtime_error(
        "the BUILD refuses even a change that has no effect, so mutants would escape the score; "
        "move its formatter or linter to a test");
  }

  // Such as one that asks git for changes, or a formatter.
  void find_readers_of_text() {
    for (std::span<const CandidateTest> rest = order_.candidates; !rest.empty();) {
      const auto failure = test_with_idle_code(order_.sources, rest);
      if (!failure) return;
      const CandidateTest& candidate = rest[failure->position];
      rest = rest.subspan(failure->position + 1);
      if (!passes_clean(candidate.test)) continue;
      for (const std::size_t source : order_.sources) {
        if (test_with_idle_code({source}, {&candidate, 1}))
          reply_.readers_of_text[source].insert(candidate.test);
      }
    }
  }

  void recheck() {
    std::vector<std::size_t> tests = mapped(order_.candidates, &CandidateTest::test);
    while (const auto failure = runner_.test_clean(tests).failure) {
      blame(tests[failure->position]);
      tests.erase(tests.begin() + static_cast<std::ptrdiff_t>(failure->position));
    }
  }

 private:
  std::optional<Failure> install(std::string_view text) {
    return runner_.install(order_.source, text, builds_afresh_);
  }

  std::optional<Failure> test_with_idle_code(const std::set<std::size_t>& sources,
                                             std::span<const CandidateTest> tests) {
    std::map<std::size_t, std::string> texts;
    for (const std::size_t index : sources)
      texts[index] =
          with_idle_code(setup_.sources[index].file->text(), setup_.sources[index].language);
    if (runner_.install_all({texts.begin(), texts.end()}, builds_afresh_)) return std::nullopt;
    return runner_.test(tests);
  }

  std::optional<Failure> build() {
    if (!install(text_)) return std::nullopt;
    if (const auto failure = install(setup_.sources[order_.source].file->text()))
      throw std::runtime_error("the clean copy no longer builds\n\n" + failure->report);
    return install(without_warnings(text_, setup_.sources[order_.source].language));
  }

  std::optional<Verdict> confirm(const CandidateTest& candidate, Failure failure) {
    if (is_denial(failure.report, setup_)) return std::nullopt;
    // The controls also show how slow the machine and the test can be, and raise the limit to
    // match.
    const bool was_late = failure.kind == Timeout;
    while (was_late) {
      if (!passes_clean(candidate.test)) return std::nullopt;
      if (runner_.clean_passes(candidate.test) >= kPassesForTwoFailures) break;
    }
    // What earlier tests have left behind may be the cause.
    const bool is_tainted = failure.position > 0 && runner_.is_dirty();
    if ((was_late || is_tainted) && build()) return std::nullopt;

    const bool is_doubtful = failure.kind != Plain || is_tainted;
    const Confirmation needed = was_late ? Confirmation() : candidate.confirmation;
    const std::size_t repeats = std::max({needed.repeats, std::size_t{is_doubtful},
                                          setup_.treatments[candidate.test].more_attempts});
    const auto observed = runner_.observe(candidate.test, was_late ? Try::First : Try::Final);
    if (!fails_again(candidate, repeats, observed, failure)) return std::nullopt;
    const std::size_t controls = std::max(needed.controls, std::size_t{is_doubtful});
    for (std::size_t done = was_late ? 1 : 0; done < controls; ++done) {
      if (!passes_clean(candidate.test)) return std::nullopt;
    }
    if (observed && runner_.has_new_denial(candidate.test, observed->use)) return std::nullopt;
    return Verdict{failure.kind == Timeout ? MutantStatus::TimedOut : MutantStatus::Killed,
                   visible(setup_.plan.tests[candidate.test]->identity.id), failure.reason,
                   repeats > 0};
  }

  // A timeout gives way to the failure of a repeat.
  bool fails_again(const CandidateTest& candidate, std::size_t repeats,
                   const std::optional<ObservedTrial>& observed, Failure& failure) {
    const bool was_late = failure.kind == Timeout;
    // Observing slows a test and can interrupt its calls, so only a plain outcome is a repeat.
    const bool is_repeat = observed && !was_late && is_telling(*observed);
    for (std::size_t i = 0; i < std::max(repeats, std::size_t{is_repeat}); ++i) {
      auto again = i == 0 && is_repeat ? observed->trial.failure : runner_.test({&candidate, 1});
      if (!again && !was_late) examine(candidate.test);
      if (!again) return false;
      if (failure.kind == Timeout) failure = std::move(*again);
    }
    return true;
  }

  void examine(std::size_t test) {
    reply_.flaky_with_mutant.insert(test);
    for (int i = 0; i < kControlsWhenFlaky && passes_clean(test); ++i) {
    }
  }

  bool passes_clean(std::size_t test) {
    const Trial trial = runner_.test_clean({test});
    const bool passes = !trial.failure && trial.run.tests[0].status == Status::Pass;
    passes ? reply_.passed.push_back(test) : blame(test);
    return passes;
  }

  // The test has just failed without a mutant. If it can still pass as it did at first, it is flaky
  // or depends on other tests. If not, something outside the copy has changed.
  void blame(std::size_t test) {
    constexpr int kTries = 3;
    std::vector<std::size_t> tests = runner_.passing_tests();
    std::erase_if(tests, [&](std::size_t other) { return other > test; });
    std::string report;
    for (int i = 0; i < kTries;) {
      const auto failure = runner_.test_clean(tests).failure;
      if (!failure) {
        reply_.unreliable.insert(test);
        return;
      }
      report = failure->report;
      const auto failed = tests.begin() + static_cast<std::ptrdiff_t>(failure->position);
      if (*failed == test) {
        ++i;
      } else {
        tests.erase(failed);
      }
    }
    reply_.broken.insert(test);
    // This also mends what the BUILD has left out there.
    const CandidateTest candidate{test};
    if (!text_.empty() && !install(setup_.sources[order_.source].file->text()) &&
        !runner_.test({&candidate, 1})) {
      throw std::runtime_error(
          "the BUILD keeps what it makes outside the root, where one mutant would be taken for "
          "another; let it write to a folder under the root");
    }
    throw std::runtime_error(
        "a test that passed at first now fails without any mutant, so its kills are dropped; has "
        "something outside the project changed?\n\n" +
        report);
  }

  const JobRequest& order_;
  const Setup& setup_;
  MutantRunner& runner_;
  Reply& reply_;
  bool builds_afresh_ = order_.builds_afresh;
  std::string text_;
};

}  // namespace

Reply execute(const JobRequest& order, const Setup& setup, MutantRunner& runner) {
  Reply reply;
  Judge judge(order, setup, runner, reply);
  try {
    switch (order.kind) {
      case JobRequest::Kind::Prepare: return runner.prepare();
      case JobRequest::Kind::Probe: judge.probe(); break;
      case JobRequest::Kind::Disturb: judge.find_readers_of_text(); break;
      case JobRequest::Kind::Garble:
        reply.comment_use = observe_comment_use(order, setup, runner);
        break;
      case JobRequest::Kind::Recheck: judge.recheck(); break;
      case JobRequest::Kind::Trace: reply.reach = trace_reach(order, setup, runner); break;
      case JobRequest::Kind::Judge: reply.verdict = judge.judge_mutant(); break;
    }
    reply.read_files = runner.take_read_files();
    reply.machine_parts = runner.take_machine_parts();
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  return reply;
}

}  // namespace tspec::mutation
