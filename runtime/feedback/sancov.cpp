// It may run before any constructor has, so its state needs none.
#include "runtime/feedback/sancov.hpp"

#include <strings.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "base/linux/imports.hpp"

namespace tspec::feedback {
namespace {

std::uint8_t* shared_edges = nullptr;
NativeLog* shared_log = nullptr;
std::array<std::span<std::uint8_t>, 64> counters;
std::size_t libraries = 0;

bool is_logging() { return shared_log && shared_log->wants_comparisons; }

void log_comparison(std::string_view left, std::string_view right, bool is_of_numbers) {
  if (left == right) return;
  const std::hash<std::string_view> hash;
  LoggedComparison& slot =
      shared_log->comparisons[(hash(left) * 31 + hash(right)) % shared_log->comparisons.size()];
  for (std::size_t i = 0; i < 2; ++i)
    slot.sizes[i] = (i == 0 ? left : right).copy(slot.sides[i].data(), slot.sides[i].size());
  slot.is_of_numbers = is_of_numbers;
  slot.is_logged = true;
}

template <typename Number>
void log_numbers(Number left, Number right, std::size_t size = sizeof(Number)) {
  if (!is_logging()) return;
  log_comparison({reinterpret_cast<const char*>(&left), size},
                 {reinterpret_cast<const char*>(&right), size}, true);
}

void log_strings(const char* left, const char* right, std::size_t most) {
  most = std::min(most, sizeof LoggedComparison().sides[0]);
  if (is_logging())
    log_comparison({left, strnlen(left, most)}, {right, strnlen(right, most)}, false);
}

int watched_memcmp(const char* left, const char* right, std::size_t size) {
  const int order = std::memcmp(left, right, size);
  if (is_logging()) log_comparison({left, size}, {right, size}, false);
  return order;
}

template <int (*Compare)(const char*, const char*)>
int watched(const char* left, const char* right) {
  log_strings(left, right, SIZE_MAX);
  return Compare(left, right);
}

template <int (*Compare)(const char*, const char*, std::size_t)>
int watched_up_to(const char* left, const char* right, std::size_t most) {
  log_strings(left, right, most);
  return Compare(left, right, most);
}

const char* watched_strstr(const char* text, const char* part) {
  log_strings("", part, SIZE_MAX);
  return std::strstr(text, part);
}

}  // namespace

void report_to(std::uint8_t* edges, NativeLog* log) {
  shared_edges = edges;
  shared_log = log;
}

void watch_string_comparisons(void* library) {
  if (!shared_log || libraries == 0) return;
  const auto redirect = [&](const char* name, auto* function) {
    redirect_import(library, name, reinterpret_cast<void*>(function));
  };
  redirect("memcmp", watched_memcmp);
  redirect("bcmp", watched_memcmp);
  redirect("strcmp", watched<std::strcmp>);
  redirect("strcasecmp", watched<strcasecmp>);
  redirect("strncmp", watched_up_to<std::strncmp>);
  redirect("strncasecmp", watched_up_to<strncasecmp>);
  redirect("strstr", watched_strstr);
}

void report_edges() {
  if (!shared_log) return;
  std::size_t used = 0;
  for (const std::span<std::uint8_t> own : std::span(counters).first(libraries)) {
    if (own.size() > kMostEdges - used) break;
    std::uint8_t* const shared = shared_edges + used;
    for (std::size_t i = 0; i < own.size(); ++i) shared[i] += own[i];
    std::ranges::fill(own, 0);
    used += own.size();
  }
  shared_log->edges = std::max(shared_log->edges, used);
}

// They are weak, so that tspec itself can be linked with libFuzzer.
extern "C" {

[[gnu::weak]] thread_local std::uintptr_t __sancov_lowest_stack;

[[gnu::weak]] void __sanitizer_cov_8bit_counters_init(std::uint8_t* begin, std::uint8_t* end) {
  const bool is_known = libraries > 0 && counters.at(libraries - 1).data() == begin;
  if (!is_known && libraries < counters.size()) counters.at(libraries++) = {begin, end};
}

[[gnu::weak]] void __sanitizer_cov_pcs_init(const void* /*begin*/, const void* /*end*/) {}
[[gnu::weak]] void __sanitizer_cov_trace_pc_indir(std::uintptr_t /*callee*/) {}

#define COMPARISON_HOOKS(size, Number)                                                  \
  [[gnu::weak]] void __sanitizer_cov_trace_cmp##size(Number left, Number right) {       \
    log_numbers(left, right);                                                           \
  }                                                                                     \
  [[gnu::weak]] void __sanitizer_cov_trace_const_cmp##size(Number left, Number right) { \
    log_numbers(left, right);                                                           \
  }
COMPARISON_HOOKS(1, std::uint8_t)
COMPARISON_HOOKS(2, std::uint16_t)
COMPARISON_HOOKS(4, std::uint32_t)
COMPARISON_HOOKS(8, std::uint64_t)
#undef COMPARISON_HOOKS

// `cases` has their number, their width in bits, and then each.
[[gnu::weak]] void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  for (std::uint64_t i = 0; is_logging() && i < cases[0]; ++i)
    log_numbers(value, cases[2 + i], std::clamp<std::size_t>(cases[1] / 8, 1, 8));
}

}  // extern "C"

}  // namespace tspec::feedback
