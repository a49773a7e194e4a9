// Makes a directive from its lines: keyword, indentation and the shape of its argument.
#pragma once

#include <cstddef>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

struct ContinuationLine {
  Span span;  // with its indentation, without trailing blanks
  std::size_t blank_lines_before = 0;
};

struct DirectiveLines {
  Span keyword;  // with its `=`, if any
  Span text;     // the rest of the keyword's line; may be empty
  std::vector<ContinuationLine> continuations;
};

Directive read_directive(const DirectiveLines& lines, Diagnostics& diagnostics);

}  // namespace tspec
