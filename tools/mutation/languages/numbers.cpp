// A number's neighbours, written as it is.
#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cstdint>
#include <limits>

#include "tools/mutation/languages/changes.hpp"

namespace tspec::mutation {

void mutate_number(std::string_view number, NegativeNumber negative, Findings& found) {
  std::string plain(number);
  std::erase_if(plain, [](char c) { return c == '_' || c == '\''; });
  const std::string prefix = plain.substr(0, 2);
  const int base = is_one_of(prefix, "0x 0X")   ? 16
                   : is_one_of(prefix, "0o 0O") ? 8
                   : is_one_of(prefix, "0b 0B") ? 2
                                                : 10;
  // A leading zero means octal, or a fixed width, depending on who reads it.
  if (prefix.starts_with('0') && std::isdigit(static_cast<unsigned char>(prefix.back())) &&
      prefix.size() == 2)
    return;
  const std::string_view digits = std::string_view(plain).substr(base == 10 ? 0 : 2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  const std::string_view rest(end, digits.end());
  if (error != std::errc{} || rest.find_first_of("eEpP#") != std::string_view::npos) return;

  const auto written = [&](std::uint64_t other) {
    std::string text(std::numeric_limits<std::uint64_t>::digits, ' ');
    text.resize(std::to_chars(text.data(), text.data() + text.size(), other, base).ptr -
                text.data());
    return fmt::format("{}{}{}", base == 10 ? "" : prefix, text, rest);
  };
  if (value < std::numeric_limits<std::uint64_t>::max())
    found.changes.push_back({number, written(value + 1), kNumber});
  if (value > 0) {
    found.changes.push_back({number, written(value - 1), kNumber});
  } else if (negative != NegativeNumber::Refused &&
             rest.find_first_of("123456789") == std::string_view::npos) {
    found.changes.push_back(
        {number, negative == NegativeNumber::Bracketed ? "(-" + written(1) + ")" : "-" + written(1),
         kNumber});
  }
}

}  // namespace tspec::mutation
