#include "runtime/properties/search.hpp"

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <set>

#include "base/visible.hpp"
#include "runtime/properties/fuzzer.hpp"
#include "runtime/properties/shrinker.hpp"

namespace tspec {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostCounterexamples = 50;
constexpr std::chrono::minutes kLongestShrinking{2};
// After its BUDGET a search may still tidy up what it found, briefly.
constexpr std::chrono::seconds kLastShrinking{5};

// A search that is shorter than this is not worth the forks.
constexpr std::chrono::milliseconds kWorthSharing{100};
constexpr std::uint64_t kDeepFrom = 1000;

bool is_any_failure_enough = false;

// Fewer than one example in a hundred is of use, and that is no accident.
bool is_starved(const Progress& progress) {
  return progress.rejected >= 1000 + 100 * progress.passed;
}

class Search {
 public:
  Search(Examples& examples, const SearchOptions& options)
      : examples_(examples), options_(options) {}

  SearchResult run() {
    reserve_labels(result_.progress);
    for (std::size_t i = 0; i < options_.pinned && goes_on(); ++i) try_pinned(i);
    std::uint64_t fixed_passes = passes_;
    for (const std::vector<Choice>& stored : options_.stored) {
      if (!goes_on()) break;
      const ExampleOutcome ending = replay(stored);
      if (ending == ExampleOutcome::Passed) ++fixed_passes;
      if (ending == ExampleOutcome::Failed) take_failure();
    }
    while (goes_on() && !is_enough(result_.progress)) try_random();

    if (options_.looks_for_a_pass) look_for_a_pass();

    const Progress& progress = result_.progress;
    result_.examples = fixed_passes + progress.passed;
    result_.has_seen_pass = passes_ + progress.passed > 0;
    const bool is_idle = (options_.examples > 0 ? progress.passed : result_.examples) == 0;
    if (goes_on() && result_.counterexamples.empty() && (is_idle || is_starved(progress)))
      report_starvation();
    return std::move(result_);
  }

 private:
  bool goes_on() const { return !is_over_ && !result_.is_cancelled && !result_.starvation; }

  bool is_late() const {
    return (options_.deadline && Clock::now() >= *options_.deadline) ||
           (options_.is_called_off && __atomic_load_n(options_.is_called_off, __ATOMIC_RELAXED));
  }

  // So that a flood of other labels cannot crowd them out.
  void reserve_labels(Progress& progress) const {
    for (const std::string& label : options_.required_labels) progress.count(label, 0);
  }

  bool has_all_examples(const Progress& progress) const {
    return progress.passed - passed_before_ >= options_.examples &&
           (progress.passed >= kEnoughToMeetAll ||
            std::ranges::all_of(std::span(progress.labels).first(progress.label_count),
                                &Progress::Count::examples));
  }

  bool is_enough(const Progress& progress) const {
    const bool has_nothing_new =
        progress.excluded - excluded_before_ >= 1000 + 100 * (progress.passed - passed_before_);
    return has_all_examples(progress) || is_starved(progress) || has_nothing_new ||
           (progress.passed > 0 && is_late()) || (progress.next >= 100 && is_late());
  }

  ExampleOutcome note(ExampleOutcome ending) {
    result_.is_cancelled |= ending == ExampleOutcome::Cancelled;
    passes_ += static_cast<std::uint64_t>(ending == ExampleOutcome::Passed);
    return ending;
  }

  ExampleOutcome replay(std::vector<Choice> choices) { return replay(Tape{std::move(choices)}); }

  ExampleOutcome replay(const Tape& tape) {
    examples_.choices.start_replay(tape);
    const ExampleOutcome ending = note(examples_.run());
    examples_.choices.close_all();
    return ending;
  }

  void start_random(std::uint64_t index) {
    examples_.choices.start_random(mix(options_.seed, index), index >= kDeepFrom);
  }

  ExampleOutcome run_random(std::uint64_t index) {
    start_random(index);
    return examples_.run();
  }

  ExampleOutcome run_next(std::uint64_t index) {
    if (!options_.fuzzer) return run_random(index);
    options_.fuzzer->start_example(examples_.choices, [&] { start_random(index); });
    const ExampleOutcome ending = examples_.run();
    options_.fuzzer->end_example(examples_.choices);
    return ending;
  }

  void try_pinned(std::size_t index) {
    const ExampleOutcome ending = note(examples_.run(index));
    if (ending == ExampleOutcome::Failed)
      keep({.failure = examples_.failure(), .signature = examples_.failure_signature()},
           examples_.distinct_items());
    if (ending != ExampleOutcome::Rejected) return;
    result_.starvation = examples_.rejection();
    result_.starvation->message =
        fmt::format("this rejects EXAMPLE number {}, so it checks nothing", index + 1);
  }

  // Gives the outcome at which it has stopped, if any.
  std::optional<ExampleOutcome> advance(Progress& current, const auto& is_done) {
    for (; !is_done(current); ++current.next) {
      current.has_stopped = true;
      const ExampleOutcome ending = run_next(current.next);
      if (ending == ExampleOutcome::Failed || ending == ExampleOutcome::Cancelled) return ending;
      current.has_stopped = false;
      if (ending == ExampleOutcome::Passed) examples_.count_labels(current);
      ++(ending == ExampleOutcome::Passed     ? current.passed
         : ending == ExampleOutcome::Rejected ? current.rejected
                                              : current.excluded);
    }
    return std::nullopt;
  }

  // As many examples as have yet to pass would be tried in any case, so to try them at once, and
  // add them up in order, gives the same result. False if that is not worth it.
  bool advance_side_by_side() {
    Progress& progress = result_.progress;
    if (!may_share_ || progress.passed == 0 || !result_.counterexamples.empty()) return false;
    const std::uint64_t left = options_.examples - std::min(options_.examples, progress.passed);
    const std::uint64_t jobs = std::min<std::uint64_t>(examples_.usable_jobs(), left);
    const double share_left = static_cast<double>(left) / static_cast<double>(progress.next);
    if (jobs < 2 || (Clock::now() - started_) * share_left < kWorthSharing) return false;
    std::vector<Progress> parts(jobs);
    for (std::uint64_t i = 0; i < jobs; ++i) {
      reserve_labels(parts[i]);
      parts[i].next = progress.next + left * i / jobs;
      parts[i].end = progress.next + left * (i + 1) / jobs;
    }
    const SharedMemory<std::atomic<std::uint64_t>> first_failure(1);
    first_failure[0] = UINT64_MAX;
    examples_.run_side_by_side(parts, [&](Progress& part) {
      const auto is_done = [&](const Progress& current) {
        return current.next == current.end || current.next > first_failure[0] || is_late();
      };
      if (advance(part, is_done)) first_failure[0] = std::min(first_failure[0].load(), part.next);
    });
    for (const Progress& part : parts) {
      progress.add(part);
      may_share_ = part.next == part.end;
      if (!may_share_) break;
    }
    return true;
  }

  void try_random() {
    Progress& progress = result_.progress;
    std::optional<ExampleOutcome> stopped_by;
    if (!advance_side_by_side()) {
      const std::uint64_t first = progress.next;
      const auto pause = Clock::now() + kWorthSharing;
      const auto is_done = [&](const Progress& current) {
        return is_enough(current) || (may_share_ && (current.next < 64 || current.next % 8 == 0) &&
                                      Clock::now() > pause && current.next > first);
      };
      const bool has_ended_well = examples_.run_many(
          progress, [&](Progress& current) { stopped_by = advance(current, is_done); });
      progress.has_stopped |= !has_ended_well;
    }
    result_.is_cancelled |= examples_.is_cancelled();
    if (!std::exchange(progress.has_stopped, false) || (result_.is_cancelled && !stopped_by))
      return;
    // If another process met it, it is run again here, where a crash can be told of.
    const auto tape = options_.fuzzer ? options_.fuzzer->latest_tape() : std::nullopt;
    const ExampleOutcome ending = stopped_by ? note(*stopped_by)
                                  : tape     ? replay(*tape)
                                             : note(run_random(progress.next));
    ++progress.next;
    if (ending == ExampleOutcome::Failed) {
      take_failure();
    } else if (ending != ExampleOutcome::Cancelled) {
      keep({examples_.failure(), examples_.choices.recording().choices, true, false}, std::nullopt);
    }
  }

  // The example that ran last has failed. A crash and a failure without one, or two kinds of crash,
  // are different bugs, so one that turns up while another shrinks is kept too.
  void take_failure() {
    const std::size_t earlier = result_.counterexamples.size();
    std::map<std::string, std::vector<Choice>> others;
    std::set<std::string> crashes = {examples_.failure_signature().crash};
    shrink_failure(others);
    while (!others.empty() && is_over_ && !result_.is_cancelled &&
           result_.counterexamples[earlier].reproduces) {
      auto other = others.extract(others.begin());
      if (crashes.insert(other.key()).second &&
          replay(std::move(other.mapped())) == ExampleOutcome::Failed &&
          examples_.failure_signature().crash == other.key())
        shrink_failure(others);
    }
  }

  void shrink_failure(std::map<std::string, std::vector<Choice>>& other_crashes) {
    const FailureSignature signature = examples_.failure_signature();
    Counterexample found{examples_.failure(), examples_.choices.recording().choices, true, true,
                         signature};
    if (is_any_failure_enough && !options_.looks_for_a_pass) {
      found.is_minimal = false;
      return keep(std::move(found), std::nullopt);
    }
    const auto fails_alike = [&](const Tape& tape) {
      if (replay(tape) != ExampleOutcome::Failed) return false;
      const FailureSignature now = examples_.failure_signature();
      if (now.crash != signature.crash && !options_.looks_for_a_pass)
        other_crashes.try_emplace(now.crash, examples_.choices.recording().choices);
      return now == signature;
    };
    // With subjects that are new, so that what is reported does not rest on earlier examples.
    const auto fails_afresh = [&](const std::vector<Choice>& choices) {
      examples_.restart_subjects();
      return fails_alike({choices});
    };
    found.reproduces = fails_afresh(*found.choices);
    auto items = examples_.distinct_items();
    if (found.reproduces) {
      const auto now = Clock::now();
      const auto deadline = options_.deadline ? std::clamp(*options_.deadline, now + kLastShrinking,
                                                           now + kLongestShrinking)
                                              : now + kLongestShrinking;
      const Shrunk shrunk = shrink(
          examples_.choices.recording(),
          [&](const Tape& tape) {
            return fails_alike(tape) ? &examples_.choices.recording() : nullptr;
          },
          [&] {
            result_.is_cancelled |= examples_.is_cancelled();
            return !result_.is_cancelled && Clock::now() < deadline;
          });
      found.is_minimal = !result_.is_cancelled && fails_afresh(shrunk.choices);
      if (found.is_minimal) {
        found = {examples_.failure(), shrunk.choices, shrunk.is_complete, true, signature};
        items = examples_.distinct_items();
      }
    }
    // A second try that was cancelled says nothing against the first.
    if (result_.is_cancelled)
      found = {std::move(found.failure), std::move(found.choices), false, true, signature};
    keep(std::move(found), std::move(items));
  }

  void keep(Counterexample found, std::optional<std::vector<std::string>> items) {
    is_over_ = !items || items->empty() || !found.reproduces ||
               result_.counterexamples.size() + 1 == kMostCounterexamples;
    if (items) found.distinct_items = *items;
    result_.counterexamples.push_back(std::move(found));
    if (is_over_) return;
    examples_.known_failures.push_back(std::move(*items));
    passed_before_ = result_.progress.passed;
    excluded_before_ = result_.progress.excluded;
  }

  void look_for_a_pass() {
    const Progress& progress = result_.progress;
    if (result_.counterexamples.empty() || progress.passed > 0) return;
    const auto deadline = Clock::now() + kLastShrinking;
    examples_.known_failures.clear();
    for (std::uint64_t i = 0;
         i < options_.examples && passes_ == 0 && !result_.is_cancelled && Clock::now() < deadline;
         ++i) {
      note(run_random(progress.next + i));
    }
  }

  void report_starvation() {
    const Progress& progress = result_.progress;
    // The last one may have run in another process.
    if (progress.next > 0) run_random(progress.next - 1);
    result_.starvation = examples_.rejection();
    result_.starvation->notes.push_back(
        {"examples",
         fmt::format("{} were rejected and {} were checked", progress.rejected, result_.examples)});
    result_.starvation->notes.push_back(
        {"fix", "generate what you need, instead of filtering for it"});
  }

  Examples& examples_;
  const SearchOptions& options_;
  SearchResult result_;
  std::uint64_t passes_ = 0;  // but for random examples
  // After each distinct failure the count starts again.
  std::uint64_t passed_before_ = 0;
  std::uint64_t excluded_before_ = 0;
  bool is_over_ = false;
  bool may_share_ = !options_.is_called_off && examples_.may_run_side_by_side();
  Clock::time_point started_ = Clock::now();
};

}  // namespace

void Progress::count(std::string_view label, std::uint64_t examples) {
  label = first_bytes(label, labels[0].label.size() - 1);
  Count* const past = labels.data() + label_count;
  Count* found = std::find_if(labels.data(), past, [&](const Count& known) {
    return known.label[label.size()] == '\0' &&
           std::string_view(known.label.data(), label.size()) == label;
  });
  if (found == past && label_count + 1 >= kMostLabels && label != "(others)") {
    count("(others)", examples);
    return;
  }
  if (found == past) std::ranges::copy(label, labels.at(label_count++).label.begin());
  found->examples += examples;
}

void Progress::add(const Progress& part) {
  next = part.next;
  has_stopped = part.has_stopped;
  passed += part.passed;
  rejected += part.rejected;
  excluded += part.excluded;
  for (const Count& each : std::span(part.labels).first(part.label_count))
    count(each.label.data(), each.examples);
}

void end_searches_at_first_failure() { is_any_failure_enough = true; }

SearchResult search(Examples& examples, const SearchOptions& options) {
  return Search(examples, options).run();
}

}  // namespace tspec
