// Spots the first line of a report from ASan, LSan, MSan, TSan or UBSan in a stream.
#include "runtime/process/capture.hpp"

#include <cctype>
#include <cstring>

#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kContext = 200;

// "==1==ERROR: AddressSanitizer: ..." or "WARNING: ThreadSanitizer: ...".
bool follows_severity(std::string_view before) {
  while (!before.empty() && std::isalpha(static_cast<unsigned char>(before.back())))
    before.remove_suffix(1);
  return before.ends_with("ERROR: ") || before.ends_with("WARNING: ");
}

// "file.c:3:14: runtime error: ...", perhaps in colour; but not Go's "panic: runtime error: ...".
bool follows_position(std::string_view before) {
  while (before.ends_with('m') && before.rfind('\x1b') != std::string_view::npos &&
         before.size() - before.rfind('\x1b') < 8) {
    before = before.substr(0, before.rfind('\x1b'));
  }
  for (int number = 0; number < 2; ++number) {
    if (!before.ends_with(':')) return false;
    before.remove_suffix(1);
    const std::size_t digits = before.size() - (before.find_last_not_of("0123456789") + 1);
    if (digits == 0) return false;
    before.remove_suffix(digits);
  }
  return before.ends_with(':');
}

std::string find(std::string_view text, std::size_t from, std::string_view sign,
                 bool (*is_real)(std::string_view)) {
  for (std::size_t at = from - std::min(from, sign.size() - 1);; ++at) {
    const void* found = memmem(text.data() + at, text.size() - at, sign.data(), sign.size());
    if (!found) return {};
    at = static_cast<const char*>(found) - text.data();
    std::string_view before = last_bytes(text.substr(0, at), kContext);
    before.remove_prefix(before.rfind('\n') + 1);
    if (!is_real(before)) continue;
    const std::string_view after = first_bytes(text.substr(at), kContext);
    return std::string(before).append(after.substr(0, after.find('\n')));
  }
}

}  // namespace

std::string find_sanitizer_report(std::string_view text, std::size_t from) {
  std::string line = find(text, from, "Sanitizer: ", follows_severity);
  return line.empty() ? find(text, from, " runtime error: ", follows_position) : line;
}

}  // namespace tspec
