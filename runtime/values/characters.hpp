// Positions in strings, counted in characters. A byte that is not UTF-8 is a character of its own.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tspec {

// The bytes that the first `count` characters take.
std::size_t bytes_of(std::string_view text, std::size_t count);
std::size_t length_of(std::string_view text);

// Caches the results of those two for long strings, so that a loop over `text[i]` is linear.
// Strings are keyed by address: call clear() before their memory is reused.
class CharacterIndex {
 public:
  std::size_t offset(std::string_view text, std::size_t count);
  std::size_t length(std::string_view text);
  void clear();

 private:
  struct Entry {
    std::vector<std::size_t> offsets{0};  // of evenly spaced characters, as far as was asked
    std::optional<std::size_t> length;
  };

  Entry& entry_of(std::string_view text);

  std::map<std::pair<const char*, std::size_t>, Entry> entries_;
  std::size_t weight_ = 0;  // in words of memory
};

}  // namespace tspec
