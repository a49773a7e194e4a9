#include "tools/coverage/lcov_reader.hpp"

#include <charconv>

#include "base/strings.hpp"

namespace tspec::coverage {

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

void add_line_count(LineCounts& lines, std::string_view pair) {
  const std::vector<std::string_view> fields = split(pair, ",");
  if (const std::uint64_t line = leading_number(fields[0]); line > 0 && fields.size() > 1)
    lines[line] += leading_number(fields[1]);
}

CountsByPath read_lcov(std::string_view text) {
  CountsByPath files;
  LineCounts* current = nullptr;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with("SF:")) current = &files[std::string(line.substr(3))];
    if (line.starts_with("DA:") && current) add_line_count(*current, line.substr(3));
  }
  return files;
}

}  // namespace tspec::coverage
