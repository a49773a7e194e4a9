// Wraps text at word boundaries to fit the terminal.
#include "cli/stream.hpp"

#include <algorithm>
#include <array>

#include "base/frame.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kNarrowest = 20;
constexpr std::array<std::string_view, 4> kProse = {" fix:", " hint:", " remark:", " not updated:"};

std::string fold_note(std::string_view line, std::size_t columns) {
  static const std::string painted = Palette{true}.paint(Colour::Blue, "=");
  const std::size_t margin = std::min(line.find_first_not_of(' '), line.size());
  const std::string_view sign = line.substr(margin).starts_with('=') ? "=" : painted.c_str();
  for (const std::string_view label : kProse) {
    const std::size_t after_sign = margin + sign.size();
    if (!line.substr(margin).starts_with(sign) || !line.substr(after_sign).starts_with(label))
      continue;
    const std::size_t start = line.find_first_not_of(' ', after_sign + label.size());
    if (start == std::string_view::npos) break;
    return std::string(line.substr(0, start)) +
           word_wrapped(line.substr(start), start - sign.size() + 1, columns);
  }
  return std::string(line);
}

}  // namespace

std::string word_wrapped(std::string_view text, std::size_t indent, std::size_t columns) {
  const std::size_t width = std::max(columns, indent + kNarrowest) - indent;
  std::string result;
  std::size_t used = 0;
  for (const std::string_view word : split(text, " ")) {
    const std::size_t length = count_characters(word);
    // A line that opened with :: would be a command to GitHub's runner.
    if (used > 0 && used + 1 + length > width && !word.starts_with("::")) {
      result.append("\n").append(indent, ' ');
      used = 0;
    } else if (!result.empty()) {
      result += ' ';
      ++used;
    }
    result += word;
    used += length;
  }
  return result;
}

std::string with_wrapped_advice(std::string_view text, std::size_t columns) {
  if (columns == 0) return std::string(text);
  return join(split(text, "\n"), "\n", [&](auto line) { return fold_note(line, columns); });
}

}  // namespace tspec
