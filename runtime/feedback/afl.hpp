// Reads the comparisons that a program built with AFL++ has logged in shared memory.
#pragma once

#include <set>

#include "runtime/properties/fuzzer.hpp"

namespace tspec::feedback::afl {

inline constexpr const char* kVariable = "__AFL_CMPLOG_SHM_ID";
inline constexpr std::size_t kRoomForAnyVersion = std::size_t{256} << 20;

void clear_comparisons(void* map);
void add_comparisons(const void* map, std::set<ComparedPair>& found);

}  // namespace tspec::feedback::afl
