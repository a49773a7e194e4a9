#include "tools/mutation/reach.hpp"

#include <fmt/core.h>

#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "runtime/plan/operations.hpp"
#include "tools/mutation/probes.hpp"

namespace tspec::mutation {
namespace {

using Hits = std::map<std::size_t, std::set<std::size_t>>;  // the probes that ran, by source

class Tracer {
 public:
  Tracer(const std::set<std::size_t>& sources, const Setup& setup, MutantRunner& runner,
         bool traces_data)
      : setup_(setup), runner_(runner) {
    for (const std::size_t index : sources) {
      const Source& source = setup.sources[index];
      const Probes& probes = probes_
                                 .try_emplace(index, *source.file, source.language, source.mutants,
                                              folder_of(index), index, traces_data)
                                 .first->second;
      has_traced_data |= probes.has_traced_data();
      reach[index].guards =
          mapped(source.mutants, [&](const Mutant& mutant) { return probes.guard_of(mutant); });
    }
  }

  // Returns why the trace cannot be trusted, or "".
  std::string trace(const JobRequest& request) {
    if (!Probes::can_name(folder_of(0))) return "TMPDIR has a special character in its name";
    std::map<std::size_t, std::string_view> texts;
    for (const auto& [source, probes] : probes_) {
      texts[source] = probes.instrumented_text();
      probes.prepare();
    }
    if (const auto failure = runner_.install_all(texts, request.builds_afresh))
      return "it does not build with probes in it: " + failure->reason;
    lasting_ = take_hits();

    // A service or a shared set-up runs once for all the tests that need it. So does a FEATURE,
    // whose tests each get a run of their own.
    std::vector<std::size_t> plain;
    std::vector<std::size_t> with_services;
    const auto end_plain = [&] { return trace_run(std::exchange(plain, {}), false); };
    for (const CandidateTest& candidate : request.candidates) {
      const auto& steps = setup_.plan.tests[candidate.test]->procedure->steps;
      if (find_step<NeedStep>(steps)) {
        with_services.push_back(candidate.test);
      } else if (find_step<RequireFeaturesStep>(steps)) {
        std::string doubt = end_plain();
        if (doubt.empty()) doubt = trace_run({candidate.test}, true);
        if (!doubt.empty()) return doubt;
      } else {
        plain.push_back(candidate.test);
      }
    }
    const std::string doubt = end_plain();
    return doubt.empty() ? trace_run(with_services, true) : doubt;
  }

  std::map<std::size_t, Reach> reach;
  bool has_traced_data = false;

 private:
  std::string folder_of(std::size_t source) const {
    return fmt::format("{}/{}", runner_.probe_folder(), source);
  }

  Hits take_hits() const {
    Hits hits;
    for (const auto& [source, probes] : probes_) hits[source] = probes.take_hits();
    return hits;
  }

  std::string trace_run(const std::vector<std::size_t>& tests, bool shares_hits) {
    struct AfterEach : Observer {
      std::function<void()> act;
      void test_finished(const TestResult& /*result*/) override { act(); }
    } after_each;
    std::size_t finished = 0;
    after_each.act = [&] {
      if (!shares_hits && finished < tests.size()) credit({tests[finished++]});
    };
    const Trial trial = runner_.test_with_retries(tests, after_each);
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const bool has_failed = trial.failure && trial.failure->position == i;
      if (!has_failed && trial.run.tests[i].status != Status::Skip) continue;
      return fmt::format("with probes in it, {} {}",
                         visible_line(setup_.plan.tests[tests[i]]->identity.id),
                         has_failed ? "fails: " + trial.failure->reason : "is skipped");
    }
    if (shares_hits) credit(tests);
    return "";
  }

  // Puts the latest hits down to these tests.
  void credit(const std::vector<std::size_t>& tests) {
    // Later tests may use what this one has left in the root, in place of running the code.
    const bool is_lasting = runner_.is_dirty();
    for (auto& [source, hit] : take_hits()) {
      if (is_lasting) lasting_[source].insert(hit.begin(), hit.end());
      hit.insert(lasting_[source].begin(), lasting_[source].end());
      for (const std::size_t probe : hit)
        reach[source].tests[probe].insert(tests.begin(), tests.end());
    }
  }

  const Setup& setup_;
  MutantRunner& runner_;
  std::map<std::size_t, Probes> probes_;  // by source
  Hits lasting_;                          // these count for every later test
};

}  // namespace

std::map<std::size_t, Reach> trace_reach(const JobRequest& request, const Setup& setup,
                                         MutantRunner& runner) {
  Tracer tracer(request.sources, setup, runner, true);
  std::string doubt = tracer.trace(request);
  if (doubt.empty()) return std::move(tracer.reach);
  if (tracer.has_traced_data) {
    Tracer of_code(request.sources, setup, runner, false);
    doubt = of_code.trace(request);
    if (doubt.empty()) return std::move(of_code.reach);
  }
  if (request.sources.size() == 1) return {{*request.sources.begin(), {.doubt = doubt}}};
  // One source that takes no probes must not slow down the others.
  std::map<std::size_t, Reach> reach;
  for (const std::size_t source : request.sources) {
    JobRequest alone = request;
    alone.sources = {source};
    reach.merge(trace_reach(alone, setup, runner));
  }
  return reach;
}

}  // namespace tspec::mutation
