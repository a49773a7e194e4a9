// The few string helpers that the standard library lacks.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "base/ranges.hpp"

namespace tspec {

inline constexpr std::string_view kWhitespace = " \t\n\r\f\v";

inline std::string_view trim_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
}

inline std::string_view trim(std::string_view text) {
  text = trim_end(text);
  return text.empty() ? text : text.substr(text.find_first_not_of(kWhitespace));
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

inline bool is_name_letter(unsigned char c) { return std::isalnum(c) || c == '_'; }
// Like `text.find`, but not in the middle of a name. An empty word is never found.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);

// Always at least one part. The separator must not be empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

template <typename Range, typename Show>
std::string join(const Range& items, std::string_view separator, Show show) {
  return join(mapped(items, [&](const auto& item) { return std::string(show(item)); }), separator);
}
inline std::string on_one_line(std::string_view text) { return join(split(text, "\n"), " ", trim); }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// "1 test", "2 tests"
std::string counted(std::size_t count, std::string_view noun);

// Offers the candidate nearest to `typed`, or says `otherwise` if none is near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& candidates,
                         std::string_view otherwise);

}  // namespace tspec
