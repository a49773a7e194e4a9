// The blocks and definitions of a file, from its syntax alone.
#pragma once

#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec::lsp {

struct OutlineItem {
  // LSP's SymbolKind, limited to the values that every editor supports.
  enum class Kind {
    Module = 2,
    Namespace = 3,
    Package = 4,
    Class = 5,
    Method = 6,
    Property = 7,
    Interface = 11,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Boolean = 17,
  };

  std::string name;
  std::string_view keyword;
  Kind kind;
  Span whole;
  Span selection;
  std::vector<OutlineItem> children;
};

std::vector<OutlineItem> outline(const SyntaxTree& tree);

bool starts_block(const DirectiveSpec& spec);
// The directive that starts the block, such as NAME, or null.
const Directive* head_of(const Block& block);

}  // namespace tspec::lsp
