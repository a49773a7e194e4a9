// Random numbers that are the same on every machine, which the standard distributions are not.
#pragma once

#include <cstdint>
#include <string_view>

namespace tspec {

// SplitMix64. Seeding is cheap, so every example can have its own seed.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // From 0 to `most`, both included.
  std::uint64_t up_to(std::uint64_t most) {
    if (most == UINT64_MAX) return bits();
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits()) * (most + 1)) >> 64);
  }

  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool one_in(std::uint64_t count) { return up_to(count - 1) == 0; }

 private:
  std::uint64_t state_;
};

// Combines two values into a new seed.
inline std::uint64_t mix(std::uint64_t seed, std::uint64_t more) {
  return Random(Random(seed).bits() ^ more).bits();
}

inline std::uint64_t mix(std::uint64_t seed, std::string_view more) {
  for (const char c : more) seed = mix(seed, static_cast<unsigned char>(c));
  return seed;
}

}  // namespace tspec
