#include "runtime/regex/quantifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "runtime/regex/regex.hpp"

namespace tspec::regex {
namespace {

constexpr std::uint64_t kLargestCount = 65535;  // PCRE2's limit

std::uint64_t parse_count(std::string_view digits, std::uint64_t if_absent, std::size_t at) {
  if (digits.empty()) return if_absent;
  std::uint64_t count = kUnbounded;  // stays so if the number overflows
  std::from_chars(digits.begin(), digits.end(), count);
  if (count > kLargestCount) {
    throw RegexSyntaxError(fmt::format("a count above {} is not supported", kLargestCount), at,
                           "nest two repetitions, as in `(?:x{1000}){100}`");
  }
  return count;
}

std::optional<Quantifier> read_counts(PatternReader& reader) {
  if (reader.take("*")) return Quantifier{0, kUnbounded};
  if (reader.take("+")) return Quantifier{1, kUnbounded};
  if (reader.take("?")) return Quantifier{0, 1};

  const std::size_t start = reader.offset();
  if (reader.rest().starts_with("{}") || !reader.take("{")) return std::nullopt;
  const std::string_view least = reader.take_run(kDigits);
  const std::string_view most = reader.take(",") ? reader.take_run(kDigits) : least;
  if (!reader.take("}")) {
    reader.rewind_to(start);
    return std::nullopt;
  }
  const Quantifier counts{parse_count(least, 0, start), parse_count(most, kUnbounded, start)};
  if (counts.most < counts.least) {
    throw RegexSyntaxError("the smaller count must come first", start,
                           fmt::format("write `{{{},{}}}`", counts.most, counts.least));
  }
  return counts;
}

}  // namespace

std::string Quantifier::pcre_text() const {
  std::string text =
      "{" + std::to_string(least) + "," + (most == kUnbounded ? "" : std::to_string(most)) + "}";
  if (mode == Mode::Lazy) text += '?';
  if (mode == Mode::Possessive) text += '+';
  return text;
}

Width Quantifier::applied_to(Width item) const {
  Width width{std::min(item.least * least, kUnbounded), std::min(item.most * most, kUnbounded)};
  width.tries_empty_first = width.least == 0 && width.most > 0 && mode != Mode::Possessive &&
                            (item.tries_empty_first || mode == Mode::Lazy);
  return width;
}

bool Quantifier::engines_disagree_on(Width item, bool has_inner_groups) const {
  if (!item.tries_empty_first || mode == Mode::Possessive) return false;
  return most == kUnbounded ? least > 0 && has_inner_groups : most - least > 1;
}

std::optional<Quantifier> read_quantifier(PatternReader& reader) {
  if (!reader.sees_one_of("*+?{")) return std::nullopt;
  std::optional<Quantifier> quantifier = read_counts(reader);
  if (!quantifier) return std::nullopt;
  if (reader.take("?")) {
    quantifier->mode = Quantifier::Mode::Lazy;
  } else if (reader.take("+")) {
    quantifier->mode = Quantifier::Mode::Possessive;
  }
  return quantifier;
}

}  // namespace tspec::regex
