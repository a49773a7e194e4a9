#include "tools/mutation/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/linux/namespaces.hpp"
#include "base/strings.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/mutation/copies/scratch.hpp"
#include "tools/mutation/input_recorder.hpp"
#include "tools/mutation/jobs.hpp"
#include "tools/mutation/machine.hpp"
#include "tools/mutation/test_order.hpp"

namespace tspec::mutation {
namespace {

using enum JobRequest::Kind;

constexpr std::chrono::milliseconds kTick{100};

struct Interrupted {};

std::deque<JobRequest> untried(const Setup& setup, const Results& results) {
  std::deque<JobRequest> orders;
  for (std::size_t source = 0; source < setup.sources.size(); ++source) {
    const std::vector<Mutant>& mutants = setup.sources[source].mutants;
    for (std::size_t mutant = 0; mutant < mutants.size(); ++mutant) {
      if (!results.verdict_of(mutants[mutant])) orders.push_back({Judge, source, mutant});
    }
  }
  return orders;
}

class Campaign {
 public:
  Campaign(const Setup& setup, const JobLocation& site, bool selects_tests, Results& results,
           ResultsFile& file, CampaignObserver& observer)
      : setup_(setup),
        selects_tests_(selects_tests),
        results_(results),
        file_(file),
        observer_(observer),
        jobs_(setup, site),
        inputs_(setup, site.original()),
        original_(site.original()) {}

  void run() {
    carry_out(std::deque<JobRequest>(jobs_.size()), "running the clean copy");
    open_records();
    for (auto orders = untried(setup_, results_); !orders.empty();
         orders = untried(setup_, results_)) {
      examine_sources(orders);
      carry_out(std::move(orders), "");
      carry_out({recheck()}, "running the clean copy again");
    }
  }

 private:
  FileResults& record_of(std::size_t source) {
    return results_.files[setup_.sources[source].path()];
  }

  void carry_out(std::deque<JobRequest> orders, std::string_view step) {
    std::size_t left = orders.size();
    while (left > 0) {
      for (; !orders.empty() && jobs_.has_idle(); orders.pop_front()) {
        JobRequest order = completed(orders.front());
        if (order.kind == Judge && order.candidates.empty()) {
          take(order, {.verdict = {MutantStatus::NoCoverage}});
          if (--left == 0) return;
        } else {
          jobs_.send(std::move(order));
        }
      }
      step.empty() ? observer_.trying_mutants(left) : observer_.busy_with(step);
      const std::vector<Jobs::Answer> answers = jobs_.wait(kTick);
      // Whatever sent the signal may have sent it to the tests too.
      if (interrupting_signal() != 0) throw Interrupted();
      for (const Jobs::Answer& answer : answers) take(answer.order, answer.reply);
      left -= answers.size();
    }
  }

  JobRequest completed(JobRequest order) {
    if (order.kind != Judge && order.kind != Probe) return order;
    order.builds_afresh = built_afresh_.contains(order.source);
    order.candidates = test_order_->of(order.source, order.mutant);
    // A probe's failure is no verdict that is stored.
    for (CandidateTest& candidate : order.candidates) {
      if (order.kind == Probe) candidate.confirmation = {1, 1};
    }
    if (order.candidates.empty()) {
      throw std::runtime_error(
          fmt::format("no test can judge {}: each is skipped, flaky or suppressed, fails at any "
                      "edit, or its PATHS leave "
                      "the file out",
                      setup_.sources[order.source].path()));
    }
    order.skips_type_checks = without_type_checks_.contains(order.source);
    if (const auto reach = reach_.find(order.source); reach != reach_.end()) {
      std::erase_if(order.candidates, [&](const CandidateTest& candidate) {
        return !reach->second.may_reach(candidate.test, order.mutant);
      });
    }
    return order;
  }

  void take(const JobRequest& order, const Reply& reply) {
    if (order.kind == Prepare) {
      if (clean_.seconds.empty()) clean_ = reply;
      clean_.unreliable.insert(reply.unreliable.begin(), reply.unreliable.end());
    } else {
      take_doubts(reply);
    }
    if (!reply.error.empty()) throw std::runtime_error(explain(order, reply.error));
    // The records are saved once they are open.
    if (note_machine_parts(reply) && order.kind != Prepare) file_.save(results_);
    reach_.insert(reply.reach.begin(), reply.reach.end());
    if (order.kind == Garble) comment_uses_.push_back(reply.comment_use);
    if (order.kind != Probe && order.kind != Judge) return;
    const Verdict& verdict = reply.verdict;
    test_order_->note_kill(order.source, verdict.test);
    if (order.kind == Probe) {
      probed_[order.source] = verdict.outcome;
      if (reply.builds_afresh) built_afresh_.insert(order.source);
      if (reply.skips_type_checks) without_type_checks_.insert(order.source);
      return;
    }
    // Another job may have shown its killer up meanwhile. The mutant then gets another turn.
    if (record_of(order.source).unreliable.contains(verdict.test) ||
        (!verdict.was_repeated && test_order_->is_flaky(verdict.test)))
      return;
    if (verdict.outcome == MutantStatus::Survived && !verdict.reason.empty() &&
        !std::exchange(has_warned_of_linter_, true)) {
      observer_.warn(
          "the BUILD refuses some mutants that the tests pass, perhaps with an older copy; they "
          "count as survivors, so move its linter to a test");
    }
    const Mutant& mutant = setup_.sources[order.source].mutants[order.mutant];
    if (inputs_.note_verdict(order, reply, record_of(order.source))) file_.save(results_);
    record_of(order.source).verdicts[mutant.key] = verdict;
    file_.append(mutant, verdict);
  }

  // A part keeps its first state, so a change during the run drops the results too.
  bool note_machine_parts(const Reply& reply) {
    const std::size_t known = results_.machine.size();
    for (const std::string& part : reply.machine_parts) {
      if (!results_.machine.contains(part))
        results_.machine[part] = state_of_machine_part(part, setup_.root);
    }
    return results_.machine.size() > known;
  }

  std::string explain(const JobRequest& order, std::string_view error) const {
    if (order.kind != Judge) return std::string(trim_end(error));
    const Mutant& mutant = setup_.sources[order.source].mutants[order.mutant];
    return fmt::format("while trying the mutant {} at {}: {}", mutant.id, mutant.span.location(),
                       trim_end(error));
  }

  void take_doubts(const Reply& reply) {
    for (const std::size_t test : reply.passed) test_order_->note_pass(test);
    for (const std::size_t test : reply.flaky_with_mutant) {
      if (test_order_->note_flaky(test)) drop_kills(test, true);
    }
    for (const std::size_t test : reply.unreliable) {
      bool is_news = false;
      for (std::size_t source = 0; source < setup_.sources.size(); ++source)
        is_news |= record_of(source).unreliable.insert(test_order_->id_of(test)).second;
      if (!is_news) continue;
      observer_.warn(test_order_->id_of(test) +
                     " kills nothing: it has failed without a mutant, by chance or when run alone");
      drop_kills(test, false);
    }
    for (const auto& [source, tests] : reply.readers_of_text) {
      for (const std::size_t test : tests) set_aside_reader(source, test_order_->id_of(test));
    }
    for (const std::size_t test : reply.broken) drop_kills(test, false);
  }

  void set_aside_reader(std::size_t source, const std::string& test) {
    if (!record_of(source).unreliable.insert(test).second) return;
    has_new_reader_of_text_ = true;
    observer_.warn(
        fmt::format("{} kills nothing in {}: it fails even at a change that has no effect", test,
                    setup_.sources[source].path()));
    std::erase_if(record_of(source).verdicts,
                  [&](const auto& known) { return known.second.test == test; });
    file_.save(results_);
  }

  void drop_kills(std::size_t test, bool keeps_repeated) {
    for (auto& entry : results_.files) {
      std::erase_if(entry.second.verdicts, [&](const auto& known) {
        return known.second.test == test_order_->id_of(test) &&
               !(keeps_repeated && known.second.was_repeated);
      });
    }
    file_.save(results_);
  }

  // A REQUIRES may skip other tests today than it did in an earlier run.
  void note_passing_tests(const Source& source, FileResults& record) const {
    std::set<std::string> passing;
    for (const std::size_t test : source.tests) {
      if (clean_.seconds.contains(test)) passing.insert(test_order_->id_of(test));
    }
    Digest digest;
    for (const std::string& id : passing) digest.add(id);
    if (std::exchange(record.passing, digest.hex()) != digest.hex())
      record.keep_only_kills_by([&](const std::string& id) { return passing.contains(id); });
  }

  void settle_comments() {
    JobRequest with_new{Garble};
    std::set<std::string> gained;
    std::set<std::string> unreliable;
    for (const auto& [path, comments] : results_.new_comments) {
      const auto source = std::ranges::find(setup_.sources, path, &Source::path);
      const std::size_t index = source - setup_.sources.begin();
      with_new.sources.insert(index);
      if (clean_.read_files.contains(path)) with_new.opened_sources.insert(index);
      gained.insert(comments.begin(), comments.end());
      unreliable.insert(results_.files[path].unreliable.begin(),
                        results_.files[path].unreliable.end());
    }
    for (const auto& entry : clean_.seconds) {
      if (!unreliable.contains(test_order_->id_of(entry.first)))
        with_new.candidates.push_back({entry.first});
    }
    JobRequest without_new = with_new;
    without_new.masked_comments = std::move(gained);
    carry_out({with_new, without_new}, "checking that no test reads the comments");
    const bool are_read = std::ranges::any_of(comment_uses_, &CommentUse::is_evident) ||
                          comment_uses_[0].runs != comment_uses_[1].runs;
    if (are_read) observer_.note("a test may read the comments, so the new ones count as changes");
    results_.settle_comments(setup_, original_, are_read);
  }

  void open_records() {
    test_order_.emplace(setup_, results_, clean_);
    if (!results_.new_comments.empty()) settle_comments();
    results_.layout.outputs.merge(clean_.build_outputs);
    for (const Source& source : setup_.sources) {
      FileResults& record = results_.files[source.path()];
      note_passing_tests(source, record);
      record.key = source.key;
      record.tests = source.test_digests;
      inputs_.note_clean_run(source, clean_, record);
    }
    take_doubts(clean_);
    file_.save(results_);
  }

  void examine_sources(const std::deque<JobRequest>& mutants) {
    probe(mutants);
    if (selects_tests_) trace(mutants);
    // Tests that pass with probes in a source do not mind its text.
    const JobRequest order = order_for_all(Disturb, mutants, [&](std::size_t source) {
      return (!selects_tests_ || !reach_.at(source).doubt.empty()) &&
             disturbed_.insert(source).second;
    });
    if (order.sources.empty()) return;
    carry_out({order}, "finding tests that read the sources as text");
    if (std::exchange(has_new_reader_of_text_, false)) {
      probed_.clear();
      reach_.clear();
      disturbed_.clear();
      return examine_sources(mutants);
    }
    for (const std::size_t source : order.sources) {
      if (selects_tests_)
        observer_.note("all tests run for each mutant of " + setup_.sources[source].path() +
                       ", since " + reach_.at(source).doubt);
    }
  }

  // One request for the sources of these mutants that are wanted, with all their tests.
  JobRequest order_for_all(JobRequest::Kind kind, const std::deque<JobRequest>& mutants,
                           const std::function<bool(std::size_t)>& is_wanted) {
    JobRequest order{kind};
    std::set<std::size_t> tests;
    for (const JobRequest& mutant : mutants) {
      if (order.sources.contains(mutant.source) || !is_wanted(mutant.source)) continue;
      order.sources.insert(mutant.source);
      order.builds_afresh |= built_afresh_.contains(mutant.source);
      for (const CandidateTest& candidate : test_order_->of(mutant.source, mutant.mutant))
        tests.insert(candidate.test);
    }
    for (const std::size_t test : tests) order.candidates.push_back({test});
    return order;
  }

  void probe(const std::deque<JobRequest>& mutants) {
    std::set<std::size_t> sources;
    for (const JobRequest& order : mutants) {
      if (!probed_.contains(order.source)) sources.insert(order.source);
    }
    // One at a time, since it is not known yet that the jobs' builds keep to their own copies.
    for (const std::size_t source : sources)
      carry_out({{Probe, source}}, "checking that the tests use the copy");

    std::vector<std::string> unused;
    for (const std::size_t source : sources) {
      record_of(source).is_unused = probed_[source] == MutantStatus::Survived;
      if (record_of(source).is_unused) unused.push_back(setup_.sources[source].path());
    }
    const auto is_used = [&](const Source& source) {
      return !source.mutants.empty() && !results_.files[source.path()].is_unused;
    };
    if (std::ranges::none_of(setup_.sources, is_used)) {
      throw std::runtime_error(fmt::format(
          "the tests do not use the copy: they still pass when {} is made to fail at once\n\n"
          "Do they call an installed program, or one that no BUILD makes from the sources? Do they "
          "expect only failures?",
          join(unused, " or ")));
    }
    for (const std::string& path : unused)
      observer_.warn("no test uses " + path + ": they still pass when it is made to fail at once");
    for (const std::size_t source : sources) {
      if (probed_[source] != MutantStatus::NotBuilt) continue;
      observer_.warn("the BUILD reads " + setup_.sources[source].path() +
                     ", but refuses the change that would show whether the tests use it");
    }
    file_.save(results_);
  }

  void trace(const std::deque<JobRequest>& mutants) {
    const JobRequest order =
        order_for_all(Trace, mutants, [&](std::size_t source) { return !reach_.contains(source); });
    if (order.sources.empty()) return;
    carry_out({order}, "finding which tests run which code");
    for (const std::size_t source : order.sources) {
      Reach& reach = reach_.at(source);
      const bool has_guards =
          std::ranges::any_of(reach.guards, &std::optional<std::size_t>::has_value);
      if (has_guards && reach.tests.empty() && !record_of(source).is_unused)
        reach.doubt = "they use it, but none of its probes ran";
    }
  }

  // Every kill rests on its test still passing without the mutant.
  JobRequest recheck() {
    std::set<std::string> killers;
    for (std::size_t source = 0; source < setup_.sources.size(); ++source) {
      for (const auto& entry : record_of(source).verdicts) killers.insert(entry.second.test);
    }
    JobRequest order{Recheck};
    for (const auto& entry : clean_.seconds) {
      if (killers.contains(test_order_->id_of(entry.first)))
        order.candidates.push_back({entry.first});
    }
    return order;
  }

  const Setup& setup_;
  bool selects_tests_;
  Results& results_;
  ResultsFile& file_;
  CampaignObserver& observer_;
  Jobs jobs_;
  InputRecorder inputs_;
  std::string original_;
  Reply clean_;
  std::optional<TestOrder> test_order_;
  std::map<std::size_t, MutantStatus> probed_;
  std::set<std::size_t> disturbed_;
  bool has_new_reader_of_text_ = false;
  bool has_warned_of_linter_ = false;
  std::vector<CommentUse> comment_uses_;
  std::set<std::size_t> built_afresh_;
  std::set<std::size_t> without_type_checks_;
  std::map<std::size_t, Reach> reach_;  // by source
};

}  // namespace

void run_campaign(const Setup& setup, const CampaignOptions& options, Results& results,
                  ResultsFile& file, CampaignObserver& observer) try {
  const Scratch scratch(setup.root);
  JobLocation site{
      .scratch = scratch.path(),
      .jobs = results.new_comments.empty()
                  ? std::clamp<std::size_t>(untried(setup, results).size(), 1, options.jobs)
                  : options.jobs};
  observer.busy_with("copying the project");
  copy_project(setup.root, site.original());
  if (interrupting_signal() != 0) return;
  for (const Source& source : setup.sources) {
    if (read_file(site.original() + "/" + source.path(), kMaxFileBytes) != source.file->text())
      throw std::runtime_error(source.path() + " changed while it was being copied");
  }
  site.mounts = options.mounts && can_mount_over(setup.root, site.original());
  Campaign(setup, site, options.selects_tests, results, file, observer).run();
} catch (const Interrupted&) {
  return;
}

}  // namespace tspec::mutation
