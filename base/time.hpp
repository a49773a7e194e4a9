// Parses and formats the timestamps in reports and stored files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tspec {

using UnixTime = std::int64_t;

// ISO 8601 as programs write it, in the years 1000 to 9999: a date, then perhaps a time, then
// perhaps a zone. Without one it is in UTC. Fractions of a second are dropped.
std::optional<UnixTime> parse_time(std::string_view text);

// "2026-01-31T12:00:00Z"
std::string format_time(UnixTime time);

}  // namespace tspec
