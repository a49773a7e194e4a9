// A checksum of a source that leaves out its comments and blank lines.
#pragma once

#include <string>

#include "tools/mutation/languages/rules.hpp"

namespace tspec::mutation {

// A comment that a compiler or a linter may act on counts as code.
std::string code_digest(const ParseTree& tree, const Rules& rules);

}  // namespace tspec::mutation
