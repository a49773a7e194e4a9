#include "runtime/terminal/escapes.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::terminal {
namespace {

using enum Token::Kind;

constexpr char kEscape = '\x1b';
constexpr std::size_t kLongestText = 1024;
constexpr std::size_t kLongestSequence = 256;
constexpr std::size_t kLongestString = 65536;

bool is_control(unsigned char c) { return c < ' ' || c == 0x7F; }

// How many bytes at the end are only the start of a character.
std::size_t unfinished_bytes(std::string_view text) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(3, text.size()); ++size) {
    const auto byte = static_cast<unsigned char>(text[text.size() - size]);
    if (!continues_character(static_cast<char>(byte)))
      return static_cast<std::size_t>(std::countl_one(byte)) > size && byte < 0xF8 ? size : 0;
  }
  return 0;
}

Token text_token(std::string_view output) {
  const std::string_view most = output.substr(0, kLongestText);
  std::size_t size = std::ranges::find_if(most, is_control) - most.begin();
  if (size == most.size()) size -= unfinished_bytes(most);
  return {size == 0 ? Incomplete : Text, output.substr(0, size)};
}

// Bytes up to `last_inner` stand inside it, and any other printable one ends it.
Token ended_by_final(std::string_view output, Token::Kind kind, std::size_t from, char last_inner) {
  const std::string_view most = output.substr(0, kLongestSequence);
  std::size_t end = from;
  while (end < most.size() && most[end] >= ' ' && most[end] <= last_inner) ++end;
  if (end == most.size()) return {end < kLongestSequence ? Incomplete : Invalid, most};
  if (most[end] < ' ' || most[end] > '~') return {Invalid, most.substr(0, end)};
  return {kind, most.substr(0, end + 1)};
}

Token string_token(std::string_view output) {
  const std::string_view most = output.substr(0, kLongestString);
  const std::size_t end = most.find_first_of("\a\x1b", 2);
  if (end < most.size() && most[end] == '\a') return {String, most.substr(0, end + 1)};
  if (end < most.size() - 1) return {String, most.substr(0, end + (most[end + 1] == '\\' ? 2 : 0))};
  return {most.size() < kLongestString ? Incomplete : Invalid, most};
}

}  // namespace

Token first_token(std::string_view output) {
  if (output.empty() || output == "\x1b") return {Incomplete};
  if (!is_control(output[0])) return text_token(output);
  if (output[0] != kEscape) return {Control, output.substr(0, 1)};
  if (output[1] == '[') return ended_by_final(output, Sequence, 2, '?');
  if (contains("]PX^_", output.substr(1, 1))) return string_token(output);
  return ended_by_final(output, Escape, 1, '/');
}

std::size_t PlainText::add(std::string_view output) {
  std::size_t used = 0;
  for (Token token; (token = first_token(output.substr(used))).kind != Incomplete;
       used += token.bytes.size()) {
    if (token.kind == Sequence) {
      add_sequence(token.bytes);
    } else if (token.kind == Text || token.bytes == "\t") {
      if (std::exchange(has_returned_, false)) end_line();
      text += token.bytes;
    } else if (token.bytes == "\n") {
      text += '\n';
    } else if (token.bytes == "\r" || token.bytes == "\x1bM") {
      has_returned_ = true;
    }
  }
  return used;
}

void PlainText::end_line() {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
}

void PlainText::add_sequence(std::string_view sequence) {
  const std::string_view last = sequence.substr(sequence.size() - 1);
  std::uint8_t count = 1;
  std::from_chars(sequence.begin() + 2, sequence.end(), count);
  if (contains("Hfd", last)) last_jump = text.size();
  if (contains("HfdABEFG", last) || contains(sequence, "?1049") || contains(sequence, "?47")) {
    has_returned_ = true;
  } else if (last == "C" && !has_returned_) {
    text.append(count, ' ');
  } else if (last == "b" && !text.empty() && text.back() >= ' ') {
    text.append(count, text.back());
  }
}

}  // namespace tspec::terminal
