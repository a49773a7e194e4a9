// The shared memory through which instrumented code reports. Its processes find it by variables.
#pragma once

#include <array>
#include <cstdint>

namespace tspec::feedback {

// A byte for each edge. AFL++ fixes the name, and the least size for large programs.
inline constexpr const char* kEdgesVariable = "__AFL_SHM_ID";
inline constexpr std::size_t kMostEdges = std::size_t{8} << 20;

inline constexpr const char* kLogVariable = "__TSPEC_SHM_ID";

struct LoggedComparison {
  std::array<std::array<char, 64>, 2> sides;
  std::array<std::uint8_t, 2> sizes;
  bool is_of_numbers;
  bool is_logged;
};

// What a NATIVE library adds.
struct NativeLog {
  std::size_t edges;  // how many it has
  bool wants_comparisons;
  std::array<LoggedComparison, 2048> comparisons;  // by a hash, so that loops do not fill it
};

}  // namespace tspec::feedback
