#include "runtime/properties/choices.hpp"

namespace tspec {
namespace {

// Most examples are small, so that they are quick and their failures are simple; a few are not.
constexpr std::array kSizes = {1, 2, 3, 4, 4, 6, 6, 8, 8, 10, 12, 12, 16, 20, 28, 48};
constexpr int kDeepestGenerator = 200;
constexpr int kMostTries = 100;
constexpr int kMostRefusedItems = 8;

}  // namespace

std::string bytes_of_number(std::int64_t number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::int64_t number_of_bytes(std::string_view bytes) {
  std::int64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

void Choices::reset() {
  made_.choices.clear();
  made_.bounds.clear();
  made_.spans.clear();
  made_.values.clear();
  records_values_ = is_huge_ = false;
  open_.clear();
  generator_depth_ = list_depth_ = generator_calls_ = refused_items_ = 0;
  position_ = 0;
  patch_position_.reset();
  recent = {};
}

void Choices::start_random(std::uint64_t seed, bool is_deep) {
  reset();
  tape_ = nullptr;
  random_ = Random(seed);
  size_ = kSizes.at(random_.up_to(kSizes.size() - 1));
  is_huge_ = is_deep && size_ == kSizes.back() && mix(seed, 1) % 64 == 0;
}

void Choices::start_replay(const Tape& tape, bool records_values) {
  reset();
  records_values_ = records_values;
  tape_ = &tape;
}

Choice Choices::read() {
  const std::vector<Choice>& source = patch_position_ ? tape_->patch->content : tape_->choices;
  const std::size_t at = patch_position_ ? (*patch_position_)++ : position_++;
  return at < source.size() ? source[at] : 0;
}

void Choices::reject_as_too_large() {
  throw Rejection("the example grew too large; a recursive GEN needs an alternative that ends it");
}

void Choices::open(Label label) {
  if (label >= kFirstGenerator) {
    if (generator_depth_ == 0) generator_calls_ = 0;
    if (!open_.empty() && open_.back().label == kItemLabel) ++generator_calls_;
    if (++generator_depth_ > kDeepestGenerator) reject_as_too_large();
  }
  list_depth_ += static_cast<int>(label == kItemLabel);
  open_.push_back({label, made_.choices.size(), made_.spans.size(), 0});
  if (!tape_) return;
  if (tape_->patch && tape_->patch->span == made_.spans.size()) patch_position_ = 0;
  made_.spans.push_back({label, made_.choices.size(), 0, open_.size()});
}

void Choices::close() {
  const Open closed = open_.back();
  open_.pop_back();
  generator_depth_ -= static_cast<int>(closed.label >= kFirstGenerator);
  list_depth_ -= static_cast<int>(closed.label == kItemLabel);
  if (!tape_) return;
  made_.spans[closed.span].end = made_.choices.size();
  if (patch_position_ && tape_->patch->span == closed.span) {
    patch_position_.reset();
    position_ = tape_->patch->resume;
  }
}

void Choices::close_to(std::size_t depth) {
  while (open_.size() > depth) close();
}

bool Choices::start_over() {
  if (tape_ || ++open_.back().tries > kMostTries) return false;
  made_.choices.resize(open_.back().begin);
  // The outermost GEN gets its whole size again, or a filter that wants large values would starve.
  if (generator_depth_ == 1) generator_calls_ = 0;
  return true;
}

bool Choices::is_large_enough() const { return generator_depth_ > 0 && generator_calls_ >= size_; }

// Beyond the least that the list must have.
double Choices::usual_length(std::int64_t room) const {
  constexpr std::int64_t kLongestAimedAt = 100'000;
  constexpr double kHuge = 3000;
  if (is_large_enough() && generator_depth_ > 1) return 0.5;
  const double half = static_cast<double>(room) / 2;
  const bool is_bounded = room < std::numeric_limits<std::int64_t>::max() / 2;
  if (size_ == kSizes.back() && list_depth_ == 1 && made_.choices.size() < kMostChoices / 2) {
    if (is_bounded) return static_cast<double>(std::min(room, kLongestAimedAt));
    if (is_huge_ && generator_depth_ <= 1) return kHuge;
  }
  return std::min(std::max(half, 1.0), (1 + 0.6 * size_) / (list_depth_ + generator_depth_ / 2.0));
}

bool Choices::wants_item(std::int64_t count, std::int64_t least, std::int64_t most) {
  if (least > most || least < 0) throw EvaluationError("`min` must be from 0 up to `max`");
  if (std::cmp_greater(least, kMostChoices))
    throw EvaluationError("`min` is more than the million items that an example can hold");
  open(kItemLabel);
  return goes_on(count < least, count < most,
                 is_random() && refused_items_ < kMostRefusedItems &&
                     random_.fraction() * (1 + usual_length(most - least)) >= 1);
}

bool Choices::wants_action(bool may_go_on) {
  open(kItemLabel);
  return goes_on(false, may_go_on, refused_items_ < 4 * kMostRefusedItems);
}

std::size_t Choices::pick_action(std::span<const std::int64_t> weights,
                                 const std::vector<bool>& is_possible) {
  std::size_t chosen = 0;
  std::uint64_t total = 0;
  // One that this example leaves out is taken only when next to nothing else can be.
  for (std::size_t i = 0; i < weights.size() && is_random(); ++i) {
    const std::uint64_t weight = is_possible[i] ? 1 + 1000 * weights[i] : 0;
    if (weight > 0 && random_.up_to((total += weight) - 1) < weight) chosen = i;
  }
  return take(weights.size() - 1, chosen);
}

bool Choices::goes_on(bool is_forced, bool is_possible, bool is_wanted) {
  // A choice is spent even where there is none, so that items keep their shape as others go.
  is_wanted = take(is_forced || !is_possible ? 0 : 1, is_wanted) != 0;
  is_wanted = settle(is_forced || (is_wanted && is_possible)) != 0;
  if (is_wanted) return true;
  if (tape_) made_.spans.back().label = kListEndLabel;
  refused_items_ = 0;
  close();
  return false;
}

void Choices::end_item(bool was_kept) {
  refused_items_ = was_kept ? 0 : refused_items_ + 1;
  if (refused_items_ > (is_random() ? 10 * kMostTries : kMostRefusedItems)) {
    throw Rejection("there are too few different values for a unique list of this length");
  }
  if (!was_kept && is_random()) made_.choices.resize(open_.back().begin);
  close();
}

std::size_t Choices::pick(std::span<const std::int64_t> weights, std::size_t first_recursive) {
  const auto is_possible = [](std::int64_t weight) { return weight > 0; };
  const auto first = std::ranges::find_if(weights, is_possible);
  if (first == weights.end()) throw Rejection("no alternative of a GEN is possible");
  const std::size_t simplest = first - weights.begin();
  std::size_t chosen = simplest;
  if (is_random()) {
    const auto offered =
        is_large_enough() ? weights.first(std::max(first_recursive, simplest + 1)) : weights;
    std::uint64_t total = 0;
    for (const std::int64_t weight : offered) total += weight;
    for (auto left = static_cast<std::int64_t>(random_.up_to(total - 1));
         (left -= offered[chosen]) >= 0;)
      ++chosen;
  }
  chosen = take(weights.size() - 1, chosen);
  if (!is_possible(weights[chosen])) chosen = settle(simplest);
  // A GEN that only passes on to another does not make the value larger.
  generator_calls_ += static_cast<int>(chosen >= first_recursive && chosen != simplest);
  return chosen;
}

}  // namespace tspec
