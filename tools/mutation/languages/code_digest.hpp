// A checksum of a source that keeps its comments apart and leaves out blank lines.
#pragma once

#include "tools/mutation/languages/rules.hpp"

namespace tspec::mutation {

// A comment that a compiler or a linter may act on counts as code.
CodeDigest code_digest(const ParseTree& tree, const Rules& rules);

// A block of comments that does not count as code.
struct PlainComment {
  std::string_view text;
  std::string digest;  // as in CodeDigest::comments
};

std::vector<PlainComment> plain_comments(const ParseTree& tree, const Rules& rules);

}  // namespace tspec::mutation
