// Decimal numbers of any length, for JSON numbers that a float would round.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace tspec {

class Decimal {
 public:
  // `text` is a JSON number.
  explicit Decimal(std::string_view text);
  // The exact decimal value of a finite number.
  static Decimal exactly(long double number);

  std::size_t significant_digits() const { return digits_.size(); }
  // Rounded towards zero, as an integer is written.
  std::string whole_part() const;
  // Whether `number` prints as this decimal, in its shortest form or to as many digits.
  bool spells(double number) const;

  bool operator==(const Decimal& other) const = default;
  std::strong_ordering operator<=>(const Decimal& other) const;

 private:
  // The value is sign * 0.digits * 10^exponent. `digits_` has no zero at either end.
  int sign_ = 0;
  std::int64_t exponent_ = 0;
  std::string digits_;
};

}  // namespace tspec
