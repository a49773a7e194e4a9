// Every kind of diagnostic, with what `tspec explain` says about it.
#pragma once

#include <span>
#include <string_view>

namespace tspec {

enum class Code {
#define CODE(code, ...) code,
#include "base/codes.def"
};

enum class Severity { Error, Warning };

struct CodeSpec {
  Code code;
  std::string_view name;
  Severity severity;
  std::string_view explanation;
  std::string_view wrong;  // an example suite with this mistake; empty if none can be printed
  std::string_view right;  // the same suite, corrected
};

std::span<const CodeSpec> all_codes();
const CodeSpec& describe(Code code);

// Whether ALLOW may silence it: warnings, and errors that other runners' suites make on purpose.
bool can_be_allowed(Code code);

}  // namespace tspec
