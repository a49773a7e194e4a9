#include "runtime/values/decimal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "runtime/plan/arena.hpp"
#include "runtime/plan/quantity.hpp"

namespace tspec {
namespace {

constexpr std::size_t kMostDigitsOfDouble = 767;
constexpr std::int64_t kLargestExponent = 1'000'000'000;

std::int64_t exponent_of(std::string_view written) {
  if (written.starts_with('+')) written.remove_prefix(1);
  const auto exponent = parse_int(written);
  if (!exponent || *exponent > kLargestExponent || *exponent < -kLargestExponent)
    throw EvaluationError("the exponent of this number is too large");
  return *exponent;
}

}  // namespace

Decimal::Decimal(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  std::string digits(mantissa);
  std::erase(digits, '.');
  const std::size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return;
  sign_ = is_negative ? -1 : 1;
  digits_ = digits.substr(first, digits.find_last_not_of('0') + 1 - first);
  exponent_ = std::ssize(mantissa.substr(0, mantissa.find('.'))) - static_cast<std::int64_t>(first);
  if (mantissa.size() < text.size()) exponent_ += exponent_of(text.substr(mantissa.size() + 1));
}

Decimal Decimal::exactly(long double number) {
  return Decimal(fmt::format("{:.{}e}", number, kMostDigitsOfDouble));
}

std::string Decimal::whole_part() const {
  if (exponent_ <= 0) return "0";
  std::string digits = digits_;
  digits.resize(exponent_, '0');
  return sign_ < 0 ? "-" + digits : digits;
}

bool Decimal::spells(double number) const {
  const std::size_t decimals = std::clamp<std::size_t>(digits_.size(), 1, kMostDigitsOfDouble) - 1;
  return *this == Decimal(fmt::format("{}", number)) ||
         *this == Decimal(fmt::format("{:.{}e}", number, decimals));
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  if (sign_ != other.sign_) return sign_ <=> other.sign_;
  const auto magnitudes = std::tie(exponent_, digits_) <=> std::tie(other.exponent_, other.digits_);
  return sign_ < 0 ? 0 <=> magnitudes : magnitudes;
}

}  // namespace tspec
