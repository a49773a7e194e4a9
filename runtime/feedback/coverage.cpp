#include "runtime/feedback/coverage.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "runtime/feedback/sancov.hpp"

namespace tspec::feedback {
namespace {

// The layout in which AFL++ 4.0 logs comparisons. That of another version only gives useless ones.
namespace afl {

constexpr const char* kVariable = "__AFL_CMPLOG_SHM_ID";
constexpr std::size_t kRoomForAnyVersion = std::size_t{256} << 20;
constexpr std::size_t kSites = 65536;
constexpr unsigned kOfNumbers = 1;

struct Header {
  std::uint32_t hits : 24;
  std::uint8_t rest_of_id[3];
  std::uint16_t size_less_one : 5;
  std::uint16_t type : 2;
  std::uint16_t : 9;
} __attribute__((packed));
static_assert(sizeof(Header) == 8);

using Logged = std::array<char, 32>;  // two numbers of 8 bytes, or one string and its length

struct Map {
  std::array<Header, kSites> headers;
  std::array<std::array<Logged, 32>, kSites> log;
};

void add_comparisons(const Map& map, std::set<ComparedPair>& found) {
  for (std::size_t site = 0; site < kSites; ++site) {
    const Header header = map.headers[site];
    const bool is_of_numbers = header.type == kOfNumbers;
    const std::size_t size =
        std::min<std::size_t>(header.size_less_one + 1, is_of_numbers ? 8 : 31);
    const auto text = [&](const Logged& side) {
      const std::size_t length = side.back() & 0x7f;
      std::string bytes(side.data(), length > 0 ? std::min(length, size) : size);
      return bytes.substr(0, bytes.find('\0'));
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(header.hits, 8); ++i) {
      const auto& log = map.log[site];
      const ComparedPair comparison =
          is_of_numbers ? ComparedPair{{log[i].data(), size}, {log[i].data() + 8, size}, true}
                        : ComparedPair{text(log[2 * i]), text(log[2 * i + 1])};
      if (comparison.left != comparison.right) found.insert(comparison);
    }
  }
}

}  // namespace afl

// 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127, or more.
std::uint8_t range_of(std::uint8_t count) {
  if (count < 4) return 1U << (count - 1U);
  return count >= 128 ? 128 : 1U << std::min(static_cast<int>(std::bit_width(count)), 6);
}

}  // namespace

Coverage::Coverage(FuzzStatus& status, bool runs_programs) : status_(status) {
  if (runs_programs) afl_comparisons_.emplace(afl::kRoomForAnyVersion);
  report_to(static_cast<std::uint8_t*>(edges_.start()), &log());
}

Coverage::~Coverage() { report_to(nullptr, nullptr); }

std::vector<std::string> Coverage::variables() const {
  std::vector<std::string> all = {fmt::format("{}={}", kEdgesVariable, edges_.id()),
                                  fmt::format("AFL_MAP_SIZE={}", kMostEdges),
                                  fmt::format("{}={}", kLogVariable, log_.id())};
  if (afl_comparisons_ && log().wants_comparisons)
    all.push_back(fmt::format("{}={}", afl::kVariable, afl_comparisons_->id()));
  return all;
}

void Coverage::begin_example(bool wants_comparisons) {
  log().wants_comparisons = wants_comparisons;
  if (!wants_comparisons) return;
  log().comparisons = {};
  if (afl_comparisons_) static_cast<afl::Map*>(afl_comparisons_->start())->headers = {};
}

bool Coverage::end_example() {
  ++status_.examples;
  log().wants_comparisons = false;
  const std::size_t size = std::max(log().edges, afl_comparisons_ ? edges_.touched_size() : 0);
  if (seen_.size() < size + 8) seen_.resize(size + 8);
  auto* const counts = static_cast<std::uint8_t*>(edges_.start());
  bool is_new = false;
  for (std::size_t word = 0; word < size; word += 8) {
    std::uint64_t any = 0;
    std::memcpy(&any, counts + word, sizeof any);
    for (std::size_t edge = word; any != 0 && edge < word + 8; ++edge) {
      const std::uint8_t count = std::exchange(counts[edge], 0);
      if (count == 0 || (seen_[edge] & range_of(count))) continue;
      status_.edges += static_cast<std::uint64_t>(seen_[edge] == 0);
      seen_[edge] |= range_of(count);
      is_new = true;
    }
  }
  return is_new;
}

std::vector<ComparedPair> Coverage::comparisons() {
  std::set<ComparedPair> found;
  for (const LoggedComparison& logged : log().comparisons) {
    const auto side = [&](std::size_t i) {
      return std::string(logged.sides[i].data(),
                         std::min<std::size_t>(logged.sizes[i], logged.sides[i].size()));
    };
    if (logged.is_logged) found.insert({side(0), side(1), logged.is_of_numbers});
  }
  if (afl_comparisons_)
    afl::add_comparisons(*static_cast<const afl::Map*>(afl_comparisons_->start()), found);
  return {found.begin(), found.end()};
}

}  // namespace tspec::feedback
