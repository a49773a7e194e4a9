#include "runtime/terminal/echoes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::terminal {

namespace {

constexpr std::size_t kForEver = std::string_view::npos;
constexpr std::size_t kShortestRedraw = 3;  // a shorter text is as likely to be in an answer
constexpr std::size_t kLongestPrompt = 200;

}  // namespace

void Echoes::add(std::size_t at, std::string_view input, bool is_echoed_by_terminal) {
  const std::string text =
      replace_all(replace_all(replace_all(input, "\x1b[200~", ""), "\x1b[201~", ""), "\r", "\n");
  const bool is_paste = text.size() > 1 && contains(text, "\n");
  for (const std::string_view line : tspec::split(text, "\n")) {
    if (!line.empty()) typed_.push_back({at, std::string(line), is_echoed_by_terminal});
  }
  if (!contains(text, "\n")) return;
  for (; entered_ < typed_.size(); ++entered_) {
    const Typed& typed = typed_[entered_];
    if (!typed.is_echoed_by_terminal && trim(typed.text).size() >= kShortestRedraw)
      redraws_[std::string(trim(typed.text))] = {typed.at, is_paste ? kForEver : at};
  }
}

std::optional<std::size_t> Echoes::redrawn_part(std::string_view line, std::size_t end) const {
  line = trim_end(line);
  for (std::size_t start = 0; start < std::min(line.size(), kLongestPrompt); ++start) {
    if (start > 0 && is_name_letter(line[start - 1])) continue;
    const auto found = redraws_.find(line.substr(start));
    if (found != redraws_.end() && found->second.from < end && end <= found->second.until)
      return start;
  }
  return std::nullopt;
}

bool Echoes::is_in_paste(std::string_view text, std::size_t begin, std::size_t end) const {
  if (redraws_.empty() || begin == end) return false;
  const std::size_t line_begin = text.substr(0, begin).rfind('\n') + 1;
  const std::string_view line = text.substr(line_begin, text.find('\n', begin) - line_begin);
  const auto start = redrawn_part(line, kForEver);
  return start && line_begin + *start <= begin && end <= line_begin + line.size();
}

void Echoes::mark_first_echoes(std::string_view plain_output, std::vector<bool>& is_echo) const {
  // The terminal's echo may come after some output that was already on its way.
  constexpr std::size_t kMostOvertaking = 4096;
  std::size_t used = 0;
  for (const Typed& typed : typed_) {
    const std::size_t from = std::min(std::max(typed.at, used), plain_output.size());
    const std::size_t slack = typed.is_echoed_by_terminal ? kMostOvertaking : 0;
    const std::size_t found = plain_output.substr(from, typed.text.size() + slack).find(typed.text);
    if (found == std::string_view::npos) continue;
    std::fill_n(is_echo.begin() + static_cast<std::ptrdiff_t>(from + found), typed.text.size(),
                true);
    used = from + found + typed.text.size();
  }
}

SplitOutput Echoes::split(std::string_view plain_output) const {
  std::vector<bool> is_echo(plain_output.size());
  mark_first_echoes(plain_output, is_echo);
  SplitOutput parts;
  for (const std::string_view line : tspec::split(plain_output, "\n")) {
    const auto begin = static_cast<std::size_t>(line.data() - plain_output.data());
    const auto redrawn = redraws_.empty() ? std::nullopt : redrawn_part(line, begin + line.size());
    for (std::size_t i = 0; i < line.size(); ++i)
      (is_echo[begin + i] || (redrawn && i >= *redrawn) ? parts.echo : parts.rest) += line[i];
    if (begin + line.size() == plain_output.size()) break;
    parts.echo += '\n';
    parts.rest += '\n';
  }
  return parts;
}

}  // namespace tspec::terminal
