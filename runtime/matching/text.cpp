#include "runtime/matching/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::matching {

std::string_view indentation(std::string_view line) {
  return line.substr(0, line.find_first_not_of(kWhitespace));
}

Line line_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t begin = before.rfind('\n') + 1;
  std::string_view rest = text.substr(begin);
  return {static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1, begin,
          without_newline(take_line(rest))};
}

std::size_t common_prefix_length(std::string_view left, std::string_view right) {
  return std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin();
}

std::optional<std::size_t> find_text(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  if (part.size() > text.size()) return std::nullopt;
  const void* const found = memmem(text.data(), text.size(), part.data(), part.size());
  if (found == nullptr) return std::nullopt;
  return static_cast<const char*>(found) - text.data();
}

std::size_t excerpt_start(std::string_view line, std::size_t focus) {
  constexpr std::size_t kAlwaysShown = 120;
  constexpr std::size_t kLeadIn = 40;
  focus = std::min(focus, line.size());
  return focus <= kAlwaysShown ? 0 : first_bytes(line, focus - kLeadIn).size();
}

std::string quote_around(std::string_view line, std::size_t focus) {
  const std::size_t start = excerpt_start(line, focus);
  return (start > 0 ? "..." : "") + in_quotes(line.substr(start));
}

Note line_note(std::string_view text, std::size_t offset) {
  const Line line = line_at(text, offset);
  return {fmt::format("line {}", line.number), quote_around(line.text, offset - line.begin)};
}

bool has_colour(std::string_view text) { return contains(text, "\x1b[") || contains(text, "\b"); }

std::string without_colour(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    plain += text.substr(0, at);
    const std::size_t final_byte = text.find_first_not_of("0123456789;:?", at + 2);
    text.remove_prefix(std::min(final_byte, text.size() - 1) + 1);
  }
  // `tput sgr0` also selects the character set.
  plain = replace_all(plain += text, "\x1b(B", "");
  if (!contains(plain, "\b")) return plain;
  std::string shown;
  for (const char c : plain) {
    if (c != '\b') {
      shown += c;
      continue;
    }
    while (!shown.empty() && continues_character(shown.back())) shown.pop_back();
    if (!shown.empty() && shown.back() != '\n') shown.pop_back();
  }
  return shown;
}

}  // namespace tspec::matching
