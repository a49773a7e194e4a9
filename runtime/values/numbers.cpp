// Arithmetic that generated code does not do itself, its faults, and reading numbers from text.
#include <fmt/core.h>

#include <cmath>

#include "base/visible.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

Slot whole(double value) {
  if (std::isnan(value) || value < -0x1p63 || value >= 0x1p63) {
    throw EvaluationError(fmt::format("overflow: {} is not a 64-bit integer", value));
  }
  return static_cast<Slot>(value);
}

template <typename Value>
Value parsed(std::optional<Value> value, Call call, std::string_view wanted) {
  if (!value)
    throw EvaluationError(fmt::format("{} is not {}", in_quotes(call.text(0), 80), wanted));
  return *value;
}

double remainder_of(Call call) {
  if (call.real(1) == 0) throw EvaluationError("division by zero");
  return std::fmod(call.real(0), call.real(1));
}

bool signs_differ(double rest, double divisor) { return rest != 0 && (rest < 0) != (divisor < 0); }

}  // namespace

double exact_float(long double whole) {
  const auto real = static_cast<double>(whole);
  if (real == whole) return real;
  throw EvaluationError(fmt::format(
      "a float cannot hold {:.0f} exactly; compute with int(), or round it with float()", whole));
}

Slot enter(Call /*call*/) { return 0; }

Slot fault(Call call) {
  const auto kind = static_cast<Fault>(call[0]);
  if (kind == Fault::BadIndex) checked_index(call[1], call[2]);
  if (kind == Fault::DivisionByZero) throw EvaluationError("division by zero");
  throw EvaluationError(
      fmt::format("overflow: the result for {} and {} does not fit in 64 bits", call[1], call[2]));
}

Slot fail(Call call) {
  throw EvaluationError(std::string(call.text(0).empty() ? "fail(\"\") was called" : call.text(0)));
}

Slot same_int(Call call) { return call[0]; }
Slot same_float(Call call) { return call[0]; }
Slot int_of_bool(Call call) { return call[0]; }
Slot int_of_float(Call call) { return whole(std::trunc(call.real(0))); }
Slot floor(Call call) { return whole(std::floor(call.real(0))); }
Slot round_amount(Call call) { return whole(std::round(call.real(0))); }

Slot int_of_string(Call call) { return parsed(parse_int(call.text(0)), call, "an integer"); }
Slot float_of_string(Call call) {
  return from_real(parsed(parse_float(call.text(0)), call, "a number"));
}
Slot duration(Call call) {
  return parsed(parse_duration(call.text(0)), call, "a duration").count();
}
Slot size(Call call) { return parsed(parse_size(call.text(0)), call, "a size"); }
Slot date(Call call) { return parsed(parse_date(call.text(0)), call, "a date such as 2030-03-01"); }

Slot version(Call call) {
  const bool has_number = parse_int(call.text(0).substr(0, 1)).has_value();
  return parsed(has_number ? std::optional(call[0]) : std::nullopt, call, "a version such as 5.10");
}

Slot power(Call call) {
  const double result = std::pow(call.real(0), call.real(1));
  if (std::isnan(result)) {
    throw EvaluationError(
        fmt::format("{} to the power of {} is no number", call.real(0), call.real(1)));
  }
  return from_real(result);
}

Slot logarithm(Call call) {
  if (call.real(0) <= 0) throw EvaluationError(fmt::format("{} has no logarithm", call.real(0)));
  return from_real(std::log(call.real(0)));
}

// As in Python, a remainder has the sign of the divisor.
Slot float_modulo(Call call) {
  const double rest = remainder_of(call);
  if (rest == 0) return from_real(std::copysign(0.0, call.real(1)));
  return from_real(signs_differ(rest, call.real(1)) ? rest + call.real(1) : rest);
}

Slot float_floor_divide(Call call) {
  const double rest = remainder_of(call);
  const double quotient =
      std::round((call.real(0) - rest) / call.real(1)) - (signs_differ(rest, call.real(1)) ? 1 : 0);
  return from_real(quotient == 0 ? std::copysign(0.0, call.real(0) / call.real(1)) : quotient);
}

Slot sum_ints(Call call) {
  Slot total = 0;
  for (const Slot item : call.list(0)) {
    if (__builtin_add_overflow(total, item, &total)) {
      throw EvaluationError("overflow: the sum does not fit in 64 bits");
    }
  }
  return total;
}

Slot sum_floats(Call call) {
  double total = 0;
  for (const Slot item : call.list(0)) total += std::bit_cast<double>(item);
  return from_real(total);
}

}  // namespace tspec::library
