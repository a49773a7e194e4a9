// Reads and writes numbers, durations, sizes, dates and versions. The checker and the runtime
// share it, so that text means the same whenever it becomes known.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tspec {

std::optional<std::int64_t> parse_int(std::string_view text);
std::optional<double> parse_float(std::string_view text);

// "5" (seconds), "500ms", "1.5m"
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);
// "100" (bytes), "64MB". A KB is 1,024 bytes.
std::optional<std::int64_t> parse_size(std::string_view text);
// "2030-03-01", as days since 1970
std::optional<std::int64_t> parse_date(std::string_view text);

// To `digits` significant digits, rounded up.
std::string format_duration(std::chrono::nanoseconds duration, int digits = 15);
std::string format_size(std::int64_t bytes, int digits = 15);
std::string format_date(std::int64_t days);
// Formats a Unix time as a date, followed by the UTC time unless it is midnight.
std::string format_moment(std::int64_t seconds);

bool is_version(std::string_view text);
// Compares the leading numbers, as far as the shorter has them: 6.1.55-amd64 equals 6.1.
int compare_versions(std::string_view a, std::string_view b);

enum class Metric { Time, Memory };

struct Objective {
  Metric metric;
  bool inclusive;          // true for <=, false for <
  std::int64_t threshold;  // nanoseconds or bytes
  std::size_t threshold_offset;
};

// "execution_time < 23.6ms"
std::optional<Objective> parse_objective(std::string_view text);

// The formats that a directive's argument can be required to have.
enum class TextForm {
  Any,
  Duration,
  Size,
  ExitCode,
  Port,
  Count,
  Examples,
  Retries,
  Timestamp,
  Version,
  Objective,
  Key,
  Signal,
  ScreenSize
};

// What is wrong with `text` as that form, if anything.
std::optional<std::string> form_problem(TextForm form, std::string_view text);

// The same for the path of a fixture.
std::optional<std::string> fixture_path_problem(std::string_view path);
// The same for a path that may also name a folder.
std::optional<std::string> copy_target_problem(std::string_view path);

}  // namespace tspec
