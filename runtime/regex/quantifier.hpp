// The repetitions *, +, ? and {m,n}, with their lazy and possessive forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/regex/pattern_reader.hpp"
#include "runtime/regex/width.hpp"

namespace tspec::regex {

struct Quantifier {
  enum class Mode { Greedy, Lazy, Possessive };

  std::uint64_t least = 0;
  std::uint64_t most = kUnbounded;
  Mode mode = Mode::Greedy;

  std::string pcre_text() const;
};

// Reads nothing if there is no quantifier here, as with the plain text "{x}".
std::optional<Quantifier> read_quantifier(PatternReader& reader);

}  // namespace tspec::regex
