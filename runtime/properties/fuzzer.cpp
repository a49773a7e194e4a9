#include "runtime/properties/fuzzer.hpp"

#include <algorithm>

namespace tspec {
namespace {

constexpr std::size_t kMostKept = 5000;
constexpr std::size_t kMostTokens = 2000;
constexpr std::size_t kMostJobs = 20'000;
constexpr std::size_t kMostComparisons = 200'000;

}  // namespace

Fuzzer::Fuzzer(Feedback& feedback, Corpus corpus, FuzzSeeds seeds, std::uint64_t seed, bool prunes)
    : feedback_(feedback),
      corpus_(std::move(corpus)),
      seeds_(std::move(seeds)),
      random_(seed),
      prunes_(prunes) {
  read_corpus();
}

// The other cores add to it too.
void Fuzzer::read_corpus() {
  for (std::vector<Choice>& choices : corpus_.read_new())
    jobs_.push_back({prunes_ ? Purpose::Stored : Purpose::Trial, std::move(choices)});
  prunes_ = false;
  next_reading_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

std::optional<Fuzzer::Job> Fuzzer::next_job() {
  if (++started_ % 256 == 0 && std::chrono::steady_clock::now() > next_reading_) read_corpus();
  // A long queue must not hold up the rest.
  if (!jobs_.empty() && (jobs_.front().purpose != Purpose::Trial || !random_.one_in(8))) {
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }
  if (kept_.empty() || random_.one_in(8)) return std::nullopt;
  // Later ones have got further.
  const auto pick = [&]() -> const Recording& {
    return kept_[std::max(random_.up_to(kept_.size() - 1), random_.up_to(kept_.size() - 1))];
  };
  const Recording& example = pick();
  return Job{Purpose::Trial, mutated(example, pick(), seeds_.tokens, random_), &example};
}

void Fuzzer::start_example(Choices& choices, const std::function<void()>& start_random) {
  std::optional<Job> job = next_job();
  if (job && job->choices.size() > kLongestTape) job.reset();
  purpose_ = job ? job->purpose : Purpose::Trial;
  parent_ = job ? job->parent : nullptr;
  SharedTape& shared = shared_[0];
  shared.is_in_use = job.has_value();
  if (job) {
    tape_.choices = std::move(job->choices);
    shared.size = tape_.choices.size();
    std::ranges::copy(tape_.choices, shared.choices.begin());
    choices.start_replay(tape_, purpose_ == Purpose::Study);
  } else {
    start_random();
  }
  feedback_.begin_example(purpose_ == Purpose::Study);
}

void Fuzzer::end_example(Choices& choices) {
  const bool is_new = feedback_.end_example();
  choices.close_all();
  const Recording& example = choices.recording();
  if (purpose_ == Purpose::Study) return learn_from(example);
  has_led_further_ = is_new;
  if (is_new) corpus_.add(example.choices);
  if (purpose_ == Purpose::Stored && !is_new && !kept_.empty()) corpus_.remove(tape_.choices);
  // Without feedback there is still something to put seeds into.
  const bool wants_host = !seeds_.inputs.empty() || (!seeds_.tokens.empty() && kept_.size() < 32);
  if (is_new || purpose_ == Purpose::Seed || (wants_host && choices.is_random()))
    jobs_.push_front({Purpose::Study, example.choices, parent_});
}

// AFL++ logs no comparison of single bytes. Those likeliest to be tested are the first of all, and
// the one after a byte that has just led further.
void Fuzzer::sweep_likely_bytes(const Recording& example) {
  constexpr std::size_t kEarlyExamples = 4;
  for (std::size_t i = 0; i < example.values.size(); ++i) {
    const DrawnValue& value = example.values[i];
    const std::string before =
        parent_ && i < parent_->values.size() ? parent_->values[i].bytes : "";
    const auto changed = std::ranges::mismatch(value.bytes, before).in1;
    if (value.is_number || changed == value.bytes.end()) continue;
    swept_ = example;
    if (kept_.size() < kEarlyExamples) sweep(value, 0);
    return sweep(value, static_cast<std::size_t>(changed - value.bytes.begin()) + 1);
  }
}

void Fuzzer::sweep(const DrawnValue& value, std::size_t position) {
  for (int byte = 255; byte >= 0; --byte) {
    const std::string bytes =
        std::string(value.bytes).replace(position, 1, 1, static_cast<char>(byte));
    jobs_.push_front({Purpose::Trial, with_value(swept_, value, bytes), &swept_});
  }
}

void Fuzzer::learn_from(const Recording& example) {
  if (has_led_further_) sweep_likely_bytes(example);
  (kept_.size() < kMostKept ? kept_.emplace_back() : kept_[random_.up_to(kMostKept - 1)]) = example;
  plant_seeds(example);
  // Those that no example has made before are the likeliest to guard new code.
  std::vector<ComparedPair> comparisons = feedback_.comparisons();
  if (known_comparisons_.size() > kMostComparisons) known_comparisons_.clear();
  const auto known = std::ranges::partition(
      comparisons, [&](const ComparedPair& each) { return !known_comparisons_.contains(each); });
  const std::vector<ComparedPair> novel(comparisons.begin(), known.begin());
  for (const ComparedPair& each : novel) {
    known_comparisons_.insert(each);
    if (seeds_.tokens.size() < kMostTokens && each.left.size() > 1)
      seeds_.tokens.insert(seeds_.tokens.end(), {each.left, each.right});
  }
  for (std::vector<Choice>& solution : solutions_of(example, {known.begin(), known.end()})) {
    if (jobs_.size() < kMostJobs) jobs_.push_back({Purpose::Trial, std::move(solution)});
  }
  for (std::vector<Choice>& solution : solutions_of(example, novel))
    jobs_.push_front({Purpose::Trial, std::move(solution)});
  if (jobs_.size() > 2 * kMostJobs) jobs_.resize(kMostJobs);
}

// Each known input takes the place of each of the first few texts of an example.
void Fuzzer::plant_seeds(const Recording& example) {
  constexpr int kMostPlaces = 3;
  int places = 0;
  for (const DrawnValue& value : example.values) {
    if (value.is_number || places == kMostPlaces) continue;
    ++places;
    for (const std::string& input : seeds_.inputs)
      jobs_.push_front({Purpose::Seed, with_value(example, value, input)});
  }
  if (places > 0 || kept_.size() > 100) seeds_.inputs.clear();
}

std::optional<Tape> Fuzzer::latest_tape() const {
  const SharedTape& shared = shared_[0];
  if (!shared.is_in_use) return std::nullopt;
  return Tape{{shared.choices.data(), shared.choices.data() + shared.size}};
}

}  // namespace tspec
