// Finds the fenced blocks of a Markdown page, by CommonMark's rules.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace tspec {

struct FencedBlock {
  std::string language;  // in lower case
  std::string options;   // the rest of the opening fence's line
  std::size_t line;      // of that fence, from 0
  std::string text;
};

// Reports a fence that is not closed, and one that looks like a transcript's but opens no block:
// either would leave commands out in silence.
std::vector<FencedBlock> fenced_blocks(std::span<const Span> lines, Diagnostics& diagnostics);

}  // namespace tspec
