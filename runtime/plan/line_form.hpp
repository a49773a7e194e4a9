// What kind of pattern a line of expected output is.
#pragma once

#include <cstdint>

namespace tspec {

// Where expected lines are written, which decides what markers they can have.
enum class Dialect : std::uint8_t { Suite, Markdown, Scrut, Cram, GoldenFile };

struct LineForm {
  enum class Kind : std::uint8_t {
    Literal,
    Glob,
    Regex,
    Gap,         // ...
    GapWithout,  // ... (none: regex)
    Never,       // matches nothing, like an indented line after prose in a cram file
  };

  Kind kind = Kind::Literal;
  bool is_optional = false;
  bool repeats = false;
  bool lacks_newline = false;

  bool is_gap() const { return kind == Kind::Gap || kind == Kind::GapWithout; }
};

}  // namespace tspec
