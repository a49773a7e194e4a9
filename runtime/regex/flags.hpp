// Python's inline flags, as in (?i) and (?s-m:...).
#pragma once

#include <string>

#include "runtime/regex/pattern_reader.hpp"

namespace tspec::regex {

struct Flags {
  bool ascii = false;
  bool ignore_case = false;
  bool multi_line = true;
  bool dot_all = false;
  bool verbose = false;

  // PCRE2 cannot fold ASCII letters alone, so under (?ai) the translator spells out both cases.
  bool engine_folds_case() const { return ignore_case && !ascii; }

  // The letters that put PCRE2 in this state from any other, such as "m-is".
  std::string pcre_letters() const;
};

struct FlagGroup {
  std::string on;
  std::string off;
  bool is_global = false;  // (?i) rather than (?i:...)

  Flags applied_to(Flags flags) const;
};

// Reads from just after "(?" to just after the ":" or ")".
FlagGroup read_flag_group(PatternReader& reader);

}  // namespace tspec::regex
