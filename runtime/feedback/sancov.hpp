// The side of libraries built with -fsanitize=fuzzer-no-link, which call hooks in their process.
#pragma once

#include "runtime/feedback/shared_areas.hpp"

namespace tspec::feedback {

// Until this is called, the hooks report to nobody.
void report_to(std::uint8_t* edges, NativeLog* log);

// Lets the hooks see what this library gives to memcmp, strcmp and the like.
void watch_string_comparisons(void* library);

// Call after each call of a library.
void report_edges();

}  // namespace tspec::feedback
