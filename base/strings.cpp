#include "base/strings.hpp"
#include <fmt/core.h>

namespace tspec {

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < text.size() && is_name_letter(text[at - 1]) && is_name_letter(text[at]);
  };
  std::size_t at = word.empty() ? std::string_view::npos : text.find(word, from);
  while (at != std::string_view::npos && (joins(at) || joins(at + word.size())))
    at = text.find(word, at + 1);
  return at;
}

}  // namespace tspec
