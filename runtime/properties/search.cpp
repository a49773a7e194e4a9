#include "runtime/properties/search.hpp"

#include <fmt/core.h>

#include "base/visible.hpp"
#include "runtime/properties/shrinker.hpp"

namespace tspec {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostCounterexamples = 50;
constexpr std::chrono::minutes kLongestShrinking{2};
// After its BUDGET a search may still tidy up what it found, briefly.
constexpr std::chrono::seconds kLastShrinking{5};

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
    for (std::size_t i = 0; i < options_.pinned && goes_on(); ++i) try_pinned(i);
    for (const std::vector<Choice>& stored : options_.stored) {
      if (goes_on() && replay(stored) == ExampleOutcome::Failed) take_failure();
    }
    const std::uint64_t fixed_passes = passes_;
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

  bool is_late() const { return options_.deadline && Clock::now() >= *options_.deadline; }

  bool is_enough(const Progress& progress) const {
    const bool has_nothing_new =
        progress.excluded - excluded_before_ >= 1000 + 100 * (progress.passed - passed_before_);
    return progress.passed - passed_before_ >= options_.examples || is_starved(progress) ||
           has_nothing_new || (progress.passed > 0 && is_late()) ||
           (progress.next >= 100 && is_late());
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

  ExampleOutcome run_random(std::uint64_t index) {
    examples_.choices.start_random(mix(options_.seed, index));
    return examples_.run();
  }

  void try_pinned(std::size_t index) {
    const ExampleOutcome ending = note(examples_.run(index));
    if (ending == ExampleOutcome::Failed) keep({examples_.failure()}, examples_.distinct_items());
    if (ending != ExampleOutcome::Rejected) return;
    result_.starvation = examples_.rejection();
    result_.starvation->message =
        fmt::format("this rejects EXAMPLE number {}, so it checks nothing", index + 1);
  }

  void try_random() {
    Progress& progress = result_.progress;
    std::optional<ExampleOutcome> stopped_by;
    const bool ended_well = examples_.run_many(progress, [&](Progress& current) {
      for (; !is_enough(current); ++current.next) {
        const ExampleOutcome ending = run_random(current.next);
        if (ending == ExampleOutcome::Failed || ending == ExampleOutcome::Cancelled) {
          stopped_by = ending;
          return;
        }
        if (ending == ExampleOutcome::Passed) examples_.count_labels(current);
        ++(ending == ExampleOutcome::Passed     ? current.passed
           : ending == ExampleOutcome::Rejected ? current.rejected
                                                : current.excluded);
      }
    });
    if (!stopped_by && ended_well && is_enough(progress)) return;
    // If another process met it, it is run again here, where a crash can be told of.
    const ExampleOutcome ending = note(stopped_by ? *stopped_by : run_random(progress.next));
    ++progress.next;
    if (ending == ExampleOutcome::Failed) {
      take_failure();
    } else if (ending != ExampleOutcome::Cancelled) {
      keep({examples_.failure(), examples_.choices.recording().choices, true, false}, std::nullopt);
    }
  }

  // The example that ran last has failed.
  void take_failure() {
    Counterexample found{examples_.failure(), examples_.choices.recording().choices};
    if (is_any_failure_enough && !options_.looks_for_a_pass) {
      found.is_minimal = false;
      return keep(std::move(found), std::nullopt);
    }
    const std::string signature = examples_.failure_signature();
    const auto fails_alike = [&](const Tape& tape) {
      return replay(tape) == ExampleOutcome::Failed && examples_.failure_signature() == signature;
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
        found = {examples_.failure(), shrunk.choices, shrunk.is_complete};
        items = examples_.distinct_items();
      }
    }
    // A second try that was cancelled says nothing against the first.
    if (result_.is_cancelled) found = {std::move(found.failure), std::move(found.choices), false};
    keep(std::move(found), std::move(items));
  }

  void keep(Counterexample found, std::optional<std::vector<std::string>> items) {
    is_over_ = !items || items->empty() || !found.reproduces ||
               result_.counterexamples.size() + 1 == kMostCounterexamples;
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
};

}  // namespace

void Progress::count(std::string_view label) {
  label = first_bytes(label, labels[0].label.size() - 1);
  Count* const end = labels.data() + label_count;
  Count* found = std::find_if(labels.data(), end, [&](const Count& known) {
    return known.label[label.size()] == '\0' &&
           std::string_view(known.label.data(), label.size()) == label;
  });
  if (found == end && label_count + 1 >= kMostLabels && label != "(others)") {
    count("(others)");
    return;
  }
  if (found == end) std::ranges::copy(label, labels.at(label_count++).label.begin());
  ++found->examples;
}

void end_searches_at_first_failure() { is_any_failure_enough = true; }

SearchResult search(Examples& examples, const SearchOptions& options) {
  return Search(examples, options).run();
}

}  // namespace tspec
