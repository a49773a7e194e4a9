// Writes a mutant into one job's copy of the project, builds it and runs tests on it.
#pragma once

#include <span>

#include "tools/mutation/copies/work_copy.hpp"
#include "tools/mutation/observed_trial.hpp"
#include "tools/mutation/orders.hpp"
#include "tools/mutation/setup.hpp"

namespace tspec::mutation {

struct JobLocation {
  std::string scratch;
  bool mounts = false;
  std::size_t job = 0;
  std::size_t jobs = 1;

  // The project as it was when the run began.
  std::string original() const { return scratch + "/original"; }
  std::string own(std::string_view name) const;
};

// A first try has a tighter time limit, and so its timeout must be repeated.
enum class Try { First, Final };

// Its functions throw std::runtime_error if the run cannot go on.
class MutantRunner {
 public:
  // Permanently switches this process over to the copy, and confines it there.
  MutantRunner(const Setup& setup, const JobLocation& site, std::function<bool()> is_cancelled);

  // Builds the unmutated copy and runs all tests in it. Call this first.
  Reply prepare();

  // Restores the copy, writes `text` and builds. Time and memory limits apply only to a mutant.
  std::optional<Failure> install(std::size_t source, std::string_view text, bool builds_afresh);
  // The same for several sources at once, with the limits of a mutant.
  std::optional<Failure> install_all(const std::map<std::size_t, std::string_view>& texts,
                                     bool builds_afresh);
  // Only writes the text.
  void put(std::size_t source, std::string_view text);
  // Runs tests on what is installed, without retries.
  Trial try_tests(std::span<const CandidateTest> candidates, Try kind);
  std::optional<Failure> test(std::span<const CandidateTest> candidates) {
    return try_tests(candidates, Try::Final).failure;
  }
  // The same for one test, while its system calls are observed. Nothing where they cannot be.
  std::optional<ObservedTrial> observe(std::size_t test, Try kind);
  // Whether confinement has denied a write that the test does not try without a mutant. It may go
  // back to the clean copy to find out.
  bool has_new_denial(std::size_t test, const OutsideUse& use);
  // Whether the last of those runs may have opened this source, as a compiler does.
  bool have_tests_opened(std::size_t source);
  Trial test_with_retries(const std::vector<std::size_t>& tests, Observer& observer);
  // Whether the tests have changed the copy since it was built.
  bool is_dirty() { return copy_.count_changes() > changes_of_build_; }
  bool is_included(std::size_t source) const { return !includers_[source].empty(); }

  // Goes back to the clean copy, and runs tests as `tspec run` would. Their times are noted.
  Trial test_clean(const std::vector<std::size_t>& tests);
  std::size_t clean_passes(std::size_t test) { return clean_passes_[test]; }
  // The tests that passed in prepare().
  std::vector<std::size_t> passing_tests() const;

  // The user's files that builds and tests have opened since the last call.
  std::set<std::string> take_read_files();
  // The parts of the machine that observed ones have used since the last call.
  std::set<std::string> take_machine_parts() { return std::exchange(machine_parts_, {}); }

  // Outside the copy, but writable.
  std::string probe_folder() const { return site_.own("probes"); }

 private:
  Trial run(const Plan& plan, const RunOptions& options, Limits limits,
            Observer* observer = nullptr);
  ObservedTrial run_observed(const Plan& plan, const RunOptions& options, const Limits& limits);
  Trial test_first(const std::vector<std::size_t>& tests, std::set<std::size_t>& unreliable);
  bool has_skipped_wrongly(const std::vector<std::size_t>& tests, const Trial& observed);
  void note_passes(const std::vector<std::size_t>& tests, const Trial& trial);
  // A plan of those `tests` that have a BUILD.
  Plan plan_of_builds(std::vector<std::size_t> tests) const;
  Limits limits_of_build(std::size_t source) const;
  Limits limits_of(const std::vector<std::size_t>& tests, Try kind);
  RunOptions options_with_retries(const std::vector<std::size_t>& tests) const;
  void restore();
  std::set<std::string> files_used_by_other_names(const std::set<std::string>& opened);
  void note_opened_files();
  std::optional<Failure> build(std::size_t source, const Limits& limits, bool is_observed = false);
  Trial observe_builds(const Plan& plan, const RunOptions& options, const Limits& limits);
  void build_first(const std::vector<std::size_t>& tests);
  void require_sources_unchanged() const;
  Plan plan_of(const std::vector<std::size_t>& tests) const;

  const Setup& setup_;
  const JobLocation& site_;
  Relocation relocation_;
  WorkCopy copy_;
  Plan plan_;
  const Listing users_files_ = copy_.listing();
  std::optional<FolderWatch> reading_;
  std::set<std::string> built_files_;  // the copy's products, without the sources
  std::set<std::string> read_files_;
  std::set<std::string> machine_parts_;
  const bool can_observe_ = !obstacle_to_observing();
  bool has_observing_failed_ = false;                       // a test has passed only without it
  std::set<std::pair<std::size_t, bool>> observed_builds_;  // by source, and whether afresh
  JobContext job_;
  RunOptions options_;

  std::vector<std::set<std::string>> includers_;  // by source
  std::vector<Plan> builds_;                      // by source
  std::map<std::size_t, double> seconds_;         // the longest that each test took to pass
  std::map<std::size_t, std::size_t> clean_passes_;
  // By test, the paths that are denied to it on the clean copy; for a random name, its folder.
  std::map<std::size_t, std::set<std::string>> usual_denials_;
  double build_seconds_ = 0;
  std::vector<std::string> built_programs_;
  // With each source, those that even a build of its clean text leaves out.
  std::set<std::pair<std::size_t, std::string>> unneeded_programs_;
  std::set<std::string> usual_compiler_errors_;  // as of a test for a feature
  std::int64_t build_memory_ = 0;
  std::size_t changes_of_build_ = 0;
  std::chrono::seconds last_stamp_{};
};

// Runs in a job: handles one request, of any kind, from the campaign.
Reply execute(const JobRequest& order, const Setup& setup, MutantRunner& runner);

}  // namespace tspec::mutation
