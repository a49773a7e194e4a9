#include "base/codes.hpp"

#include <array>

namespace tspec {
namespace {

using enum Code;
using enum Severity;

constexpr auto kCodes = std::to_array<CodeSpec>({
#define CODE(...) {__VA_ARGS__},
#include "base/codes.def"
});

}  // namespace

std::span<const CodeSpec> all_codes() { return kCodes; }

const CodeSpec& describe(Code code) { return kCodes.at(static_cast<std::size_t>(code)); }

bool can_be_allowed(Code code) {
  return describe(code).severity == Warning || code == DuplicateName || code == CannotFail ||
         code == NotExpanded;
}

}  // namespace tspec
