// The map does not say which version of AFL++ wrote it, so it is read in each known layout. A wrong
// one mostly finds zeros, and otherwise comparisons that are merely useless.
#include "runtime/feedback/afl.hpp"

#include <algorithm>
#include <cstring>

namespace tspec::feedback::afl {
namespace {

constexpr std::size_t kSites = 65536;
constexpr std::size_t kMostHits = 8;

// A map has a header for each site, and then a log for each site. A string's length follows it.
struct Header404 {
  static constexpr std::size_t kNumbersSize = 32;
  static constexpr std::size_t kLongestString = 31;
  static constexpr unsigned kOfNumbers = 1;

  std::uint32_t hits : 24;
  std::uint8_t rest_of_id[3];
  std::uint16_t size_less_one : 5;
  std::uint16_t type : 2;
  std::uint16_t : 9;
} __attribute__((packed));
static_assert(sizeof(Header404) == 8);

struct Header421 {
  static constexpr std::size_t kNumbersSize = 42;
  static constexpr std::size_t kLongestString = 32;
  static constexpr unsigned kOfNumbers = 0;

  std::uint16_t hits : 6;
  std::uint16_t size_less_one : 5;
  std::uint16_t type : 1;
  std::uint16_t : 4;
} __attribute__((packed));
static_assert(sizeof(Header421) == 2);

template <typename Header>
ComparedPair read_pair(Header header, const char* log, std::size_t hit) {
  if (header.type == Header::kOfNumbers) {
    const std::size_t size = std::min<std::size_t>(header.size_less_one + 1, 8);
    const char* numbers = log + hit * Header::kNumbersSize;
    return {{numbers, size}, {numbers + 8, size}, true};
  }
  const std::size_t size = std::min<std::size_t>(header.size_less_one + 1, Header::kLongestString);
  const auto text = [&](std::size_t index) {
    const char* side = log + index * (Header::kLongestString + 1);
    const std::size_t length = side[Header::kLongestString] & 0x7f;
    return std::string(side, length > 0 ? std::min(length, size) : size);
  };
  return {text(2 * hit), text(2 * hit + 1)};
}

std::string up_to_nul(const std::string& bytes) { return bytes.substr(0, bytes.find('\0')); }

template <typename Header>
void add_in_layout(const char* map, std::set<ComparedPair>& found) {
  constexpr std::size_t kLogSize = 32 * Header::kNumbersSize;
  for (std::size_t site = 0; site < kSites; ++site) {
    Header header;
    std::memcpy(&header, map + site * sizeof header, sizeof header);
    for (std::size_t hit = 0; hit < std::min<std::size_t>(header.hits, kMostHits); ++hit) {
      ComparedPair pair = read_pair(header, map + kSites * sizeof header + site * kLogSize, hit);
      if (pair.left == pair.right) continue;
      // The log does not say whether bytes were compared, or strings.
      if (!pair.is_of_numbers) found.insert({up_to_nul(pair.left), up_to_nul(pair.right)});
      found.insert(std::move(pair));
    }
  }
}

}  // namespace

void clear_comparisons(void* map) { std::memset(map, 0, kSites * sizeof(Header404)); }

void add_comparisons(const void* map, std::set<ComparedPair>& found) {
  add_in_layout<Header404>(static_cast<const char*>(map), found);
  add_in_layout<Header421>(static_cast<const char*>(map), found);
}

}  // namespace tspec::feedback::afl
