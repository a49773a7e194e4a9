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
  Width applied_to(Width item) const;

  // Python ends a loop after an optional round that matched nothing. PCRE2 goes on if the count is
  // bounded, and also stops after a required round if it is not. That shows only when such a
  // round comes before a longer one.
  bool engines_disagree_on(Width item, bool has_inner_groups) const;
};

// Reads nothing if there is no quantifier here, as with the plain text "{x}".
std::optional<Quantifier> read_quantifier(PatternReader& reader);

}  // namespace tspec::regex
