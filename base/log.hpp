// Logging to stderr, enabled per component: TSPEC_LOG=runtime.process=debug,compiler=info
#pragma once

#include <fmt/core.h>

#include <string_view>

namespace tspec {

enum class LogLevel { Off, Info, Debug };

// The level that `setting` gives `part`. The longest matching prefix wins.
LogLevel log_level(std::string_view setting, std::string_view part);

class Logger {
 public:
  explicit Logger(std::string_view part) noexcept;

  template <typename... Arguments>
  void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (level_ >= LogLevel::Info) write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  template <typename... Arguments>
  void debug(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (level_ >= LogLevel::Debug)
      write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

 private:
  void write(std::string_view message) const;

  std::string_view part_;
  LogLevel level_;
};

}  // namespace tspec
