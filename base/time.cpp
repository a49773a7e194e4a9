#include "base/time.hpp"

#include <date/date.h>

#include <algorithm>
#include <sstream>

namespace tspec {
namespace {

using std::chrono::seconds;

// If `text` starts in one of these formats, sets `value` and drops that start.
bool take(std::string& text, std::initializer_list<const char*> formats, date::sys_seconds& value) {
  return std::ranges::any_of(formats, [&](const char* format) {
    std::istringstream in(text);
    if (!(in >> date::parse(format, value))) return false;
    text.erase(0, in.eof() ? text.size() : static_cast<std::size_t>(in.tellg()));
    return true;
  });
}

// The library's %S is undefined for text that is no number, and refuses a leap second.
seconds take_seconds(std::string& text) {
  const std::size_t start = text.starts_with(':') ? 1 : 0;
  const std::string digits = text.substr(start, 2);
  if (digits.size() < 2 || digits.find_first_not_of("0123456789") < 2 || digits > "60") return {};
  text.erase(0, start + 2);
  return seconds(std::stoi(digits));
}

}  // namespace

std::optional<UnixTime> parse_time(std::string_view text) {
  std::string rest(text);
  std::ranges::transform(rest, rest.begin(), [](unsigned char c) { return std::toupper(c); });
  date::sys_seconds time;
  if (take(rest, {"%FT%R", "%F %R", "%FT%H%M"}, time)) {
    time += take_seconds(rest);
  } else if (!take(rest, {"%F"}, time)) {
    return {};
  }
  if (rest.starts_with('.')) rest.erase(0, rest.find_first_not_of("0123456789", 1));
  if (rest.starts_with(' ')) rest.erase(0, 1);
  date::sys_seconds in_zone;
  if (rest.starts_with('+') || rest.starts_with('-')) {
    // The library's %z is undefined without the digits of an hour.
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789", 1), rest.size()) - 1;
    if (digits < (rest.find(':') == 2 ? 1 : 2)) return {};
    rest.insert(0, "1970-01-01");  // the parser wants a date too
    take(rest, {rest.find(':') == std::string::npos ? "%F%z" : "%F%Ez"}, in_zone);
  } else if (rest == "Z" || rest == "UTC") {
    rest.clear();
  }
  time += in_zone.time_since_epoch();
  const date::year year = date::year_month_day(date::floor<date::days>(time)).year();
  if (!rest.empty() || year < date::year(1000) || year > date::year(9999)) return {};
  return time.time_since_epoch().count();
}

std::string format_time(UnixTime time) {
  return date::format("%FT%TZ", date::sys_seconds(seconds(time)));
}

}  // namespace tspec
