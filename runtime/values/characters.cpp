#include "runtime/values/characters.hpp"

#include <utf8.h>

#include <algorithm>

#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kStride = 32;
constexpr std::size_t kShortText = 256;
constexpr std::size_t kEntryWeight = 16;
constexpr std::size_t kMostWeight = std::size_t{16} << 20;

}  // namespace

std::size_t bytes_of(std::string_view text, std::size_t count) {
  constexpr std::size_t kLongestCharacter = 4;
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) {
    const std::string_view next = text.substr(at, kLongestCharacter);
    const auto* end = next.begin();
    const bool is_wide =
        (next[0] & 0x80) != 0 && utf8::find_invalid(next.begin(), next.end()) != next.begin();
    if (is_wide) utf8::unchecked::next(end);
    at += is_wide ? end - next.begin() : 1;
  }
  return at;
}

std::size_t length_of(std::string_view text) {
  std::size_t length = 0;
  while (true) {
    const std::string_view valid(text.begin(), utf8::find_invalid(text.begin(), text.end()));
    length += count_characters(valid);
    if (valid.size() == text.size()) return length;
    text.remove_prefix(valid.size() + 1);
    ++length;
  }
}

std::size_t CharacterIndex::offset(std::string_view text, std::size_t count) {
  if (std::min(text.size(), count) <= kShortText) return bytes_of(text, count);
  Entry& entry = entry_of(text);
  if (entry.length == text.size()) return std::min(count, text.size());
  std::vector<std::size_t>& offsets = entry.offsets;
  for (; offsets.size() <= count / kStride && offsets.back() < text.size(); ++weight_)
    offsets.push_back(offsets.back() + bytes_of(text.substr(offsets.back()), kStride));
  const std::size_t start = offsets[std::min(count / kStride, offsets.size() - 1)];
  return start + bytes_of(text.substr(start), count % kStride);
}

std::size_t CharacterIndex::length(std::string_view text) {
  if (text.size() <= kShortText) return length_of(text);
  Entry& entry = entry_of(text);
  if (!entry.length) entry.length = length_of(text);
  return *entry.length;
}

void CharacterIndex::clear() {
  entries_.clear();
  weight_ = 0;
}

CharacterIndex::Entry& CharacterIndex::entry_of(std::string_view text) {
  if (weight_ > kMostWeight) clear();
  const auto [entry, is_new] = entries_.try_emplace({text.data(), text.size()});
  if (is_new) weight_ += kEntryWeight;
  return entry->second;
}

}  // namespace tspec
