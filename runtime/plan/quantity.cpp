#include "runtime/plan/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "base/keys.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t scale;
  bool written = false;  // also used for output, smallest first
};

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr auto kTimeUnits = std::to_array<Unit>({{"ns", 1, true},
                                                 {"us", 1000, true},
                                                 {"ms", 1'000'000, true},
                                                 {"s", kSecond, true},
                                                 {"", kSecond},
                                                 {"m", 60 * kSecond},
                                                 {"min", 60 * kSecond},
                                                 {"h", 3600 * kSecond},
                                                 {"d", 86400 * kSecond}});
constexpr auto kSizeUnits = std::to_array<Unit>({{"B", 1, true},
                                                 {"KB", 1 << 10, true},
                                                 {"MB", 1 << 20, true},
                                                 {"GB", 1 << 30, true},
                                                 {"", 1},
                                                 {"kB", 1 << 10},
                                                 {"KiB", 1 << 10},
                                                 {"MiB", 1 << 20},
                                                 {"GiB", 1 << 30}});

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_scaled(std::string_view text, std::span<const Unit> units) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_not_of("-0123456789."), text.size());
  const auto number = parse_number<double>(text.substr(0, end));
  const auto unit = std::ranges::find(units, trim(text.substr(end)), &Unit::name);
  if (!number || unit == units.end()) return std::nullopt;
  const long double scaled = static_cast<long double>(*number) * unit->scale;
  // Leaves room to add it to a clock.
  if (std::abs(scaled) > 4e18L) return std::nullopt;
  return std::llround(scaled);
}

std::string format_scaled(std::int64_t amount, std::span<const Unit> units, int digits) {
  const Unit* best = units.data();
  for (const Unit& unit : units) {
    if (unit.written && amount / unit.scale != 0) best = &unit;
  }
  const long double value = static_cast<long double>(amount) / best->scale;
  const int whole_digits = amount == 0 ? 1 : static_cast<int>(std::log10(std::abs(value))) + 1;
  const long double steps = std::pow(10.0L, std::max(digits - whole_digits, 0));
  // The allowance keeps 23.6 from becoming 23.7 through the error of its own division.
  const long double rounded = amount == 0 ? 0 : std::ceil(value * steps - 1e-4L) / steps;
  return fmt::format("{}{}", static_cast<double>(rounded), best->name);
}

bool is_between(std::string_view text, std::int64_t low, std::int64_t high) {
  const auto number = parse_int(text);
  return number && *number >= low && *number <= high;
}

std::string_view wanted_instead(TextForm form, std::string_view text) {
  const auto unless = [](bool fits, std::string_view wanted) { return fits ? "" : wanted; };
  switch (form) {
    case TextForm::Any: break;
    case TextForm::Duration:
      return unless(parse_duration(text) > std::chrono::seconds(0),
                    "a time above zero, such as 5, 500ms or 2m");
    case TextForm::Size: return unless(parse_size(text) > 0, "a size above zero, such as 256MB");
    case TextForm::ExitCode: return unless(is_between(text, 0, 255), "an exit code from 0 to 255");
    case TextForm::Port: return unless(is_between(text, 1, 65535), "a port from 1 to 65535");
    case TextForm::Count: return unless(is_between(text, 1, 10'000), "a count from 1 to 10000");
    case TextForm::Examples: return unless(is_between(text, 1, 1LL << 40), "a count of 1 or more");
    case TextForm::Retries: return unless(is_between(text, 0, 100), "a count from 0 to 100");
    case TextForm::Timestamp: return unless(is_between(text, 0, 1LL << 37), "a Unix time");
    case TextForm::Version: return unless(is_version(text), "a version such as 5.10");
    case TextForm::Key: return unless(parse_key(text).has_value(), "a key, such as Enter or C-c");
    case TextForm::Signal:
      return unless(parse_signal(text).has_value(), "a signal, such as TERM or INT");
    case TextForm::ScreenSize:
      return unless(parse_screen_size(text).has_value(), "columns and rows from 2x2 to 1000x1000");
    case TextForm::Objective:
      return unless(parse_objective(text).has_value(),
                    "of the form `execution_time < 20ms` or `max_rss_usage < 48MB`");
  }
  return "";
}

}  // namespace

std::optional<std::int64_t> parse_int(std::string_view text) {
  return parse_number<std::int64_t>(text);
}

std::optional<double> parse_float(std::string_view text) { return parse_number<double>(text); }

std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text) {
  const auto count = parse_scaled(text, kTimeUnits);
  return count ? std::optional(std::chrono::nanoseconds(*count)) : std::nullopt;
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  return parse_scaled(text, kSizeUnits);
}

std::optional<std::int64_t> parse_date(std::string_view text) {
  using namespace std::chrono;
  const auto parts = split(trim(text), "-");
  if (parts.size() != 3 || !is_between(parts[0], 1000, 9999) || !is_between(parts[1], 1, 12) ||
      !is_between(parts[2], 1, 31)) {
    return std::nullopt;
  }
  const auto part = [&](int index) { return static_cast<int>(*parse_int(parts[index])); };
  const year_month_day date = year(part(0)) / part(1) / part(2);
  if (!date.ok()) return std::nullopt;
  return sys_days(date).time_since_epoch().count();
}

std::string format_duration(std::chrono::nanoseconds duration, int digits) {
  return format_scaled(duration.count(), kTimeUnits, digits);
}

std::string format_size(std::int64_t bytes, int digits) {
  return format_scaled(bytes, kSizeUnits, digits);
}

std::string format_date(std::int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string format_moment(std::int64_t seconds) {
  const auto [days, rest] = std::div(seconds, std::int64_t{86'400});
  return format_date(days) +
         (rest == 0 ? "" : fmt::format(" {:02}:{:02} UTC", rest / 3600, rest / 60 % 60));
}

bool is_version(std::string_view text) {
  return std::ranges::all_of(split(text, "."), [](std::string_view part) {
    return is_between(part, 0, std::numeric_limits<std::int64_t>::max());
  });
}

int compare_versions(std::string_view a, std::string_view b) {
  const auto numbers = [](std::string_view text) {
    return split(text.substr(0, text.find_first_not_of("0123456789.")), ".");
  };
  // Orders numbers of any length.
  const auto magnitude = [](std::string_view digits) {
    if (digits.empty()) return std::pair(std::size_t{0}, digits);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
    return std::pair(digits.size(), digits);
  };
  const auto left = numbers(a);
  const auto right = numbers(b);
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    const auto order = magnitude(left[i]) <=> magnitude(right[i]);
    if (order != 0) return order < 0 ? -1 : 1;
  }
  return 0;
}

std::optional<Objective> parse_objective(std::string_view text) {
  const std::size_t sign = text.find('<');
  if (sign == std::string_view::npos) return std::nullopt;
  const std::string_view metric = trim(text.substr(0, sign));
  const bool inclusive = text.substr(sign).starts_with("<=");
  const std::string_view amount = trim(text.substr(sign + (inclusive ? 2 : 1)));
  const bool is_time = metric == "execution_time";
  const auto threshold = is_time ? parse_scaled(amount, kTimeUnits) : parse_size(amount);
  const bool has_unit = !parse_float(amount);
  if ((!is_time && metric != "max_rss_usage") || !has_unit || threshold <= 0) return std::nullopt;
  return Objective{is_time ? Metric::Time : Metric::Memory, inclusive, *threshold,
                   static_cast<std::size_t>(amount.data() - text.data())};
}

std::optional<std::string> form_problem(TextForm form, std::string_view text) {
  const std::string_view wanted = wanted_instead(form, text);
  if (wanted.empty()) return std::nullopt;
  return fmt::format("{} is not {}", in_quotes(text, 60), wanted);
}

std::optional<std::string> copy_target_problem(std::string_view path) {
  return path.starts_with('/') || contains(path, "..") || contains(path, {"\0", 1})
             ? fixture_path_problem(path)
             : std::nullopt;
}

std::optional<std::string> fixture_path_problem(std::string_view path) {
  const auto parts = split(path, "/");
  if (path.starts_with('/') || std::ranges::count(parts, "..") > 0) {
    return fmt::format("{} leaves the test's folder", in_quotes(path));
  }
  if (parts.back().empty() || parts.back() == "." || path.find('\0') != std::string_view::npos) {
    return fmt::format("{} does not name a file", in_quotes(path));
  }
  return std::nullopt;
}

}  // namespace tspec
