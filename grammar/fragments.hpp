// Splits text into literal parts and {{placeholders}}, and escapes text for the reverse direction.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

struct Fragment {
  enum class Kind {
    Literal,
    Placeholder,  // `text` is its dotted name
    Lookalike,    // `{{ name }}` or `{{name + 1}}`: literal, but perhaps a mistake
  };
  Kind kind;
  std::string text;
  Span span;
};

using Fragments = std::vector<Fragment>;

// Unquoted text, without backslash escapes.
Fragments parse_plain(const Text& text);

// The inside of a quoted string, with backslash escapes.
Fragments parse_escapes(const Text& text, Diagnostics& diagnostics);

// The argument of a KEYWORD= directive: quoted strings, which are joined.
Fragments parse_quoted(const Text& text, Diagnostics& diagnostics);

// The inverse of parse_escapes.
std::string write_escapes(std::string_view bytes);

// The inverse of parse_plain, unless a backslash precedes a placeholder that is put after it.
std::string write_plain(std::string_view text);

bool is_identifier(std::string_view text);

}  // namespace tspec
