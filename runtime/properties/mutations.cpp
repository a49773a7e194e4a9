#include "runtime/properties/mutations.hpp"

#include <cstring>
#include <set>

namespace tspec {
namespace {

using Sequence = std::vector<Choice>;

constexpr std::int64_t kLongestResize = 1 << 13;

Sequence spliced(const Sequence& choices, std::size_t begin, std::size_t end,
                 std::span<const Choice> content) {
  Sequence made(choices.data(), choices.data() + begin);
  made.insert(made.end(), content.begin(), content.end());
  made.insert(made.end(), choices.data() + end, choices.data() + choices.size());
  return made;
}

// A narrow number may stand for a negative one.
std::int64_t signed_number(std::string_view bytes) {
  const auto unused = static_cast<unsigned>(64 - 8 * std::clamp<std::size_t>(bytes.size(), 1, 8));
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number_of_bytes(bytes)) << unused) >>
         unused;
}

std::int64_t wrapping_sum(std::int64_t a, std::uint64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + b);
}

class Solver {
 public:
  Solver(const DrawnValue& value, std::vector<std::string>& found) : value_(value), found_(found) {}

  void solve(const ComparedPair& comparison) {
    for (const auto& [seen, wanted] : {std::pair(comparison.left, comparison.right),
                                       std::pair(comparison.right, comparison.left)}) {
      if (comparison.is_of_numbers) {
        value_.is_number ? solve_number(seen, wanted) : solve_number_in_bytes(seen, wanted);
      } else if (!value_.is_number) {
        solve_text(seen, wanted);
      }
    }
  }

 private:
  void solve_number(std::string_view seen, std::string_view wanted) {
    if (!value_.bytes.starts_with(seen)) return;
    for (const std::int64_t goal : {number_of_bytes(wanted), signed_number(wanted)}) {
      for (const int beside : {0, 1, -1})
        found_.push_back(bytes_of_number(wrapping_sum(goal, beside)));
    }
  }

  void solve_number_in_bytes(std::string seen, std::string wanted) {
    const std::int64_t goal = number_of_bytes(wanted);
    if (number_of_bytes(seen) == std::ssize(value_.bytes) && goal >= 0 && goal < kLongestResize) {
      for (const std::int64_t size : {goal, goal + 1}) found_.push_back(resized(size));
    }
    replace(std::to_string(signed_number(seen)), std::to_string(signed_number(wanted)));
    // Bytes are widened before they are compared.
    for (;;) {
      replace(seen, wanted);
      if (seen.size() > 1) replace({seen.rbegin(), seen.rend()}, {wanted.rbegin(), wanted.rend()});
      const std::size_t half = seen.size() / 2;
      const auto fits = [&](const std::string& bytes) {
        return bytes.find_first_not_of(bytes.back() == '\xff' ? '\xff' : '\0', half) ==
               std::string::npos;
      };
      if (half == 0 || !fits(seen) || !fits(wanted)) return;
      seen.resize(half);
      wanted.resize(half);
    }
  }

  // Padding that differs from place to place can be found again in later comparisons.
  std::string resized(std::size_t size) const {
    std::string bytes = value_.bytes.substr(0, size);
    for (Random random(size); bytes.size() < size;)
      bytes += static_cast<char>('!' + random.up_to(93));
    return bytes;
  }

  // What was compared may reach past the end of the value.
  void solve_text(const std::string& seen, const std::string& wanted) {
    const std::string_view bytes = value_.bytes;
    replace(seen, wanted);
    std::size_t inside = std::min(bytes.size(), seen.size());
    while (!bytes.ends_with(std::string_view(seen).substr(0, inside))) --inside;
    if (inside > 0 || seen.empty() || seen[0] == '\0')
      found_.push_back(std::string(bytes.substr(0, bytes.size() - inside)) + wanted);
  }

  void replace(const std::string& seen, const std::string& wanted) {
    constexpr int kMostPlaces = 8;
    std::size_t at = 0;
    for (int places = 0; !seen.empty() && places < kMostPlaces &&
                         (at = value_.bytes.find(seen, at)) != std::string::npos;
         ++places, ++at)
      found_.push_back(std::string(value_.bytes).replace(at, seen.size(), wanted));
  }

  const DrawnValue& value_;
  std::vector<std::string>& found_;
};

void change_number(std::string& bytes, std::string_view token, Random& random) {
  const std::int64_t number = number_of_bytes(bytes);
  switch (random.up_to(3)) {
    case 0: bytes = bytes_of_number(wrapping_sum(number, random.up_to(32) - 16)); break;
    case 1:
      bytes = bytes_of_number(number ^ static_cast<std::int64_t>(1ULL << random.up_to(63)));
      break;
    case 2: bytes = bytes_of_number(signed_number(token.substr(0, 8))); break;
    default: bytes = bytes_of_number(static_cast<std::int64_t>(random.bits()) >> random.up_to(63));
  }
}

void change_bytes(std::string& bytes, std::string_view token, Random& random) {
  const std::size_t at = random.up_to(bytes.size());
  const std::size_t length = 1 + random.up_to(random.one_in(8) ? 63 : 3);
  std::string fresh(length, '\0');
  for (char& byte : fresh) byte = static_cast<char>(random.up_to(255));
  switch (random.up_to(7)) {
    case 0: bytes.erase(at, length); break;
    case 1: bytes.insert(at, fresh); break;
    case 2: bytes.insert(at, token); break;
    case 3: bytes.replace(at, token.size(), token); break;
    case 4: bytes.insert(at, bytes.substr(random.up_to(bytes.size()), length)); break;
    case 5:
      if (at < bytes.size()) bytes[at] = static_cast<char>(bytes[at] + random.up_to(8) - 4);
      break;
    default: bytes.replace(at, 1, 1, fresh[0]);
  }
}

Sequence with_span_changed(const Recording& example, const Recording& other, Random& random) {
  const ChoiceSpan& span = example.spans[random.up_to(example.spans.size() - 1)];
  const bool is_in_list = span.label == kItemLabel || span.label == kListEndLabel;
  if (span.label == kItemLabel && random.one_in(3))
    return spliced(example.choices, span.begin, span.end, {});
  const Recording& donor = random.one_in(3) ? example : other;
  std::vector<const ChoiceSpan*> alike;
  for (const ChoiceSpan& each : donor.spans) {
    if (is_in_list ? each.label == kItemLabel && each.depth == span.depth
                   : each.label == span.label)
      alike.push_back(&each);
  }
  if (alike.empty()) return spliced(example.choices, span.begin, span.end, std::array{Choice{1}});
  const ChoiceSpan& lent = *alike[random.up_to(alike.size() - 1)];
  const bool inserts = span.label == kListEndLabel || (is_in_list && random.one_in(2));
  return spliced(example.choices, span.begin, inserts ? span.begin : span.end,
                 std::span(donor.choices).subspan(lent.begin, lent.end - lent.begin));
}

}  // namespace

Sequence with_value(const Recording& example, const DrawnValue& value, std::string_view bytes) {
  return spliced(example.choices, value.begin, value.end, value.choices_for(bytes));
}

std::vector<Sequence> solutions_of(const Recording& example,
                                   const std::vector<ComparedPair>& comparisons) {
  constexpr std::size_t kMostChoices = 1 << 21;
  std::vector<Sequence> solutions;
  std::size_t choices = 0;
  for (const DrawnValue& value : example.values) {
    std::set<std::string> known = {value.bytes};
    for (const ComparedPair& comparison : comparisons) {
      std::vector<std::string> found;
      Solver(value, found).solve(comparison);
      for (const std::string& bytes : found) {
        if (!known.insert(bytes).second) continue;
        choices += solutions.emplace_back(with_value(example, value, bytes)).size();
        if (choices > kMostChoices) return solutions;
      }
    }
  }
  return solutions;
}

Sequence mutated(const Recording& example, const Recording& other,
                 const std::vector<std::string>& tokens, Random& random) {
  if (!example.values.empty() && !random.one_in(3)) {
    const DrawnValue& value = example.values[random.up_to(example.values.size() - 1)];
    std::string bytes = value.bytes;
    for (std::uint64_t changes = 1 << random.up_to(2); changes > 0; --changes) {
      const std::string_view token =
          tokens.empty() ? std::string_view("\xff") : tokens[random.up_to(tokens.size() - 1)];
      value.is_number ? change_number(bytes, token, random) : change_bytes(bytes, token, random);
    }
    return with_value(example, value, bytes);
  }
  if (!example.spans.empty() && !random.one_in(3)) return with_span_changed(example, other, random);
  Sequence choices = example.choices;
  if (choices.empty()) return choices;
  const std::size_t at = random.up_to(choices.size() - 1);
  choices[at] = random.up_to(example.bounds[at]);
  return choices;
}

}  // namespace tspec
