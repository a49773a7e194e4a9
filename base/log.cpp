#include "base/log.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

const auto kStart = std::chrono::steady_clock::now();

}  // namespace

LogLevel log_level(std::string_view setting, std::string_view part) {
  LogLevel level = LogLevel::Off;
  std::size_t longest = 0;
  for (const std::string_view rule : split(setting, ",")) {
    const auto sides = split(trim(rule), "=");
    const bool is_bare_level = sides.size() == 1 && (sides[0] == "debug" || sides[0] == "info");
    const std::string_view prefix = is_bare_level ? "" : sides[0];
    const bool covers =
        is_bare_level || part == prefix || (part.starts_with(prefix) && part[prefix.size()] == '.');
    if (!covers || prefix.size() < longest) continue;
    longest = prefix.size();
    level = sides.back() == "off"    ? LogLevel::Off
            : sides.back() == "info" ? LogLevel::Info
                                     : LogLevel::Debug;
  }
  return level;
}

Logger::Logger(std::string_view part) noexcept : part_(part), level_(LogLevel::Off) {
  if (const char* setting = std::getenv("TSPEC_LOG")) level_ = log_level(setting, part);
}

void Logger::write(std::string_view message) const {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - kStart;
  const std::string line =
      fmt::format("[{:.4f} {} {}] {}\n", time.count(), getpid(), part_, visible_line(message));
  std::fputs(without_ci_markers(line).c_str(), stderr);
}

}  // namespace tspec
