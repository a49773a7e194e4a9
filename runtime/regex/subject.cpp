#include "runtime/regex/subject.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "base/visible.hpp"

namespace tspec::regex {
namespace {

constexpr std::size_t kStandInLength = 3;

bool starts_with_stand_in(std::string_view text) {
  return text.size() >= kStandInLength && text[0] == '\xED' &&
         static_cast<unsigned char>(text[1]) >= 0xA0;
}

// Has no early exit, so that the compiler can vectorise it.
bool is_ascii(std::string_view block) {
  unsigned char seen = 0;
  for (const char byte : block) seen |= static_cast<unsigned char>(byte);
  return seen < 0x80;
}

std::size_t valid_prefix_length(std::string_view bytes) {
  constexpr std::size_t kBlock = 128;
  std::size_t at = 0;
  while (at < bytes.size()) {
    if (at + kBlock <= bytes.size() && is_ascii({bytes.data() + at, kBlock})) {
      at += kBlock;
      continue;
    }
    for (const std::size_t end = std::min(at + kBlock, bytes.size()); at < end;) {
      const std::size_t length = character_length(bytes.substr(at));
      if (length == 0) return at;
      at += length;
    }
  }
  return at;
}

}  // namespace

std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  return length <= text.size() && utf8::is_valid(text.begin(), text.begin() + length) ? length : 0;
}

// PCRE2 wants a real address even for empty text.
Subject::Subject(std::string_view bytes) : bytes_(bytes.empty() ? "" : bytes) {
  if (is_ascii(bytes)) return;
  alphabet_ = Alphabet::Unicode;
  std::size_t valid = valid_prefix_length(bytes);
  if (valid == bytes.size()) return;
  repaired_.reserve(bytes.size() + bytes.size() / 8);
  while (valid < bytes.size()) {
    repaired_ += bytes.substr(0, valid);
    utf8::unchecked::append(stand_in_for(bytes[valid]), std::back_inserter(repaired_));
    bytes.remove_prefix(valid + 1);
    valid = valid_prefix_length(bytes);
  }
  repaired_ += bytes;
}

std::size_t Subject::to_text_offset(std::size_t byte_offset) {
  std::size_t offset = std::min(byte_offset, bytes_.size());
  if (!repaired_.empty()) {
    while (byte_cursor_ > offset) step_back();
    while (byte_cursor_ < offset) step_forward();
    offset = text_cursor_;
  }
  while (offset < text().size() && continues_character(text()[offset])) ++offset;
  return offset;
}

std::size_t Subject::to_byte_offset(std::size_t text_offset) {
  if (repaired_.empty()) return text_offset;
  while (text_cursor_ > text_offset) step_back();
  while (text_cursor_ < text_offset) step_forward();
  return byte_cursor_;
}

void Subject::step_forward() {
  text_cursor_ += starts_with_stand_in(text().substr(text_cursor_)) ? kStandInLength : 1;
  ++byte_cursor_;
}

void Subject::step_back() {
  const bool after_stand_in = text_cursor_ >= kStandInLength &&
                              starts_with_stand_in(text().substr(text_cursor_ - kStandInLength));
  text_cursor_ -= after_stand_in ? kStandInLength : 1;
  --byte_cursor_;
}

}  // namespace tspec::regex
