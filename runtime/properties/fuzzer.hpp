// Chooses the examples of `tspec fuzz`, guided by the code that earlier ones have reached.
#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "base/linux/memory.hpp"
#include "runtime/properties/mutations.hpp"
#include "runtime/properties/store.hpp"

namespace tspec {

// What instrumented programs tell of one example.
class Feedback {
 public:
  virtual ~Feedback() = default;

  virtual void begin_example(bool wants_comparisons) = 0;
  // Whether it took an edge that none before it did, or as often as none did.
  virtual bool end_example() = 0;
  virtual std::vector<ComparedPair> comparisons() = 0;
};

struct FuzzSeeds {
  std::vector<std::string> inputs;
  std::vector<std::string> tokens;
};

class Fuzzer {
 public:
  // With `prunes`, it removes those of the corpus that reach nothing new.
  Fuzzer(Feedback& feedback, Corpus corpus, FuzzSeeds seeds, std::uint64_t seed, bool prunes);

  // Starts `choices` on the next example, which is either made from earlier ones or random.
  void start_example(Choices& choices, const std::function<void()>& start_random);
  void end_example(Choices& choices);

  // Also true for an example that a fork has started. Nothing if it was random.
  std::optional<Tape> latest_tape() const;

 private:
  static constexpr std::size_t kLongestTape = 1 << 17;

  // A study runs an example again, to learn its values and what they are compared with.
  enum class Purpose { Trial, Stored, Seed, Study };
  struct Job {
    Purpose purpose;
    std::vector<Choice> choices;
    const Recording* parent = nullptr;  // of which it is a variation
  };
  struct SharedTape {
    bool is_in_use;
    std::size_t size;
    std::array<Choice, kLongestTape> choices;
  };

  std::optional<Job> next_job();
  void read_corpus();
  void sweep_likely_bytes(const Recording& example);
  void sweep(const DrawnValue& value, std::size_t position);
  void learn_from(const Recording& example);
  void plant_seeds(const Recording& example);

  Feedback& feedback_;
  Corpus corpus_;
  FuzzSeeds seeds_;
  Random random_;
  bool prunes_;
  std::deque<Job> jobs_;
  std::vector<Recording> kept_;
  bool has_led_further_ = false;  // the last example, which is studied next
  Recording swept_;
  const Recording* parent_ = nullptr;
  std::set<ComparedPair> known_comparisons_;
  Purpose purpose_ = Purpose::Trial;
  Tape tape_;
  std::uint64_t started_ = 0;
  std::chrono::steady_clock::time_point next_reading_;
  SharedMemory<SharedTape> shared_{1};
};

}  // namespace tspec
