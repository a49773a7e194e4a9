#include "base/encoding.hpp"

#include <utf8.h>
#include <charconv>
#include <iterator>

#include "base/source.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

std::string from_marked_utf16(std::string_view bytes) {
  const std::size_t high = bytes.starts_with('\xfe') ? 0 : 1;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(byte(at + high) << 8U | byte(at + 1 - high));
  std::erase(units, u'\0');  // UTF-32 has the same mark, and then reads as its text too
  // The library would read past the end for the other half of a pair.
  while (!units.empty() && (units.back() & 0xfc00U) == 0xd800U) units.pop_back();
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
}

}  // namespace

bool is_utf8_text(std::string_view bytes) {
  return bytes.find('\0') == std::string_view::npos && utf8::is_valid(bytes.begin(), bytes.end());
}

bool starts_with_utf16_mark(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

bool is_marked_as_utf16(std::string_view text) {
  return starts_with_utf16_mark(text) && contains(text, {"\0", 1});
}

bool starts_with_byte_order_mark(std::string_view text) {
  return text.starts_with(kByteOrderMark) || is_marked_as_utf16(text);
}

std::string without_byte_order_marks(std::string_view text) {
  return is_marked_as_utf16(text) ? from_marked_utf16(text) : replace_all(text, kByteOrderMark, "");
}

std::string why_not_json(std::string_view bytes, std::string_view parser_message) {
  if (trim(bytes).empty()) return "it is empty";
  if (!is_utf8_text(bytes)) return std::string(kNotUtf8);
  if (parser_message.starts_with("[json.exception"))
    parser_message.remove_prefix(parser_message.find(']') + 1);
  return visible_line(clipped(trim(parser_message), 200));
}

bool is_json_too_deep(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    if (depth > 4 * kMaxNesting) return true;
  }
  return false;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        text[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

}  // namespace tspec
