#include "runtime/terminal/echoes.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace tspec::terminal {

namespace {

constexpr std::size_t kShortestRedraw = 3;  // a shorter text is as likely to be in an answer
constexpr std::size_t kLongestPrompt = 200;

// Some editors draw the whole line so far after each key.
void mark_prefixes(std::string_view text, std::string_view output, std::size_t from,
                   std::vector<bool>& is_echo) {
  if (text.size() < kShortestRedraw) return;
  for (std::size_t at = from;
       (at = output.find(text.substr(0, kShortestRedraw), at)) < output.size();) {
    for (std::size_t i = 0; i < text.size() && at < output.size() && output[at] == text[i]; ++i)
      is_echo[at++] = true;
  }
}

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
    Typed& typed = typed_[entered_];
    if (typed.is_echoed_by_terminal) continue;
    typed.entered_at = at;
    if (is_paste && trim(typed.text).size() >= kShortestRedraw) pasted_.emplace(trim(typed.text));
  }
}

std::optional<std::size_t> Echoes::pasted_part(std::string_view line) const {
  line = trim_end(line);
  for (std::size_t start = 0; !pasted_.empty() && start < std::min(line.size(), kLongestPrompt);
       ++start) {
    if ((start == 0 || !is_name_letter(line[start - 1])) && pasted_.contains(line.substr(start)))
      return start;
  }
  return std::nullopt;
}

bool Echoes::is_in_paste(std::string_view text, std::size_t begin, std::size_t end) const {
  if (pasted_.empty() || begin == end) return false;
  const std::size_t line_begin = text.substr(0, begin).rfind('\n') + 1;
  const std::string_view line = text.substr(line_begin, text.find('\n', begin) - line_begin);
  const auto start = pasted_part(line);
  return start && line_begin + *start <= begin && end <= line_begin + line.size();
}

void Echoes::mark_typed(std::string_view plain_output, std::vector<bool>& is_echo) const {
  // The terminal's echo may come after some output that was already on its way.
  constexpr std::size_t kMostOvertaking = 4096;
  std::size_t used = 0;
  for (const Typed& typed : typed_) {
    mark_prefixes(typed.text, plain_output.substr(0, typed.entered_at), typed.at, is_echo);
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
  mark_typed(plain_output, is_echo);
  SplitOutput parts;
  for (const std::string_view line : tspec::split(plain_output, "\n")) {
    const auto begin = static_cast<std::size_t>(line.data() - plain_output.data());
    const auto redrawn = pasted_part(line);
    for (std::size_t i = 0; i < line.size(); ++i)
      (is_echo[begin + i] || (redrawn && i >= *redrawn) ? parts.echo : parts.rest) += line[i];
    if (begin + line.size() == plain_output.size()) break;
    parts.echo += '\n';
    parts.rest += '\n';
  }
  return parts;
}

}  // namespace tspec::terminal
