#include "editors/server/outline.hpp"

#include <algorithm>
#include <optional>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/load/unit.hpp"

namespace tspec::lsp {
namespace {

using enum Keyword;
using Kind = OutlineItem::Kind;

constexpr std::size_t kLongestName = 200;

std::optional<Kind> kind_of_block(Keyword keyword) {
  switch (keyword) {
    case NAME: return Kind::Method;
    case PROPERTY: return Kind::Property;
    case SUITE: return Kind::Module;
    case SERVICE:
    case SUBJECT: return Kind::Interface;
    case POLICY:
    case ALLOCATION:
    case MUTATE: return Kind::Namespace;
    default: return std::nullopt;
  }
}

std::optional<Kind> kind_of_definition(Keyword keyword) {
  switch (keyword) {
    case VAR: return Kind::Constant;
    case LET:
    case EACH:
    case MATRIX:
    case FORALL:
    case STATE:
    case IMAGE: return Kind::Variable;
    case ACTION:
    case FN:
    case GEN: return Kind::Function;
    case TYPE: return Kind::Class;
    case FEATURE: return Kind::Boolean;
    case COMPONENT:
    case PROFILE: return Kind::Package;
    default: return std::nullopt;
  }
}

// The protocol forbids an empty name.
OutlineItem item_of(const Directive& directive, Kind kind, std::string_view name) {
  const bool is_named = !trim(name).empty();
  return {is_named ? clipped(name, kLongestName) : std::string(directive.spec->name),
          directive.spec->name, kind, directive.span,
          is_named ? directive.text.span(0, name.size()) : directive.keyword};
}

}  // namespace

bool starts_block(const DirectiveSpec& spec) { return kind_of_block(spec.keyword).has_value(); }

const Directive* head_of(const Block& block) {
  const auto head = std::ranges::find_if(block.directives, [](const Directive& directive) {
    return directive.spec && starts_block(*directive.spec);
  });
  return head == block.directives.end() ? nullptr : &*head;
}

std::vector<OutlineItem> outline(const SyntaxTree& tree) {
  std::vector<OutlineItem> items;
  for (const Block& block : tree.blocks) {
    const Directive* head = head_of(block);
    if (head) {
      items.push_back(item_of(*head, kind_of_block(head->spec->keyword).value(),
                              split(head->text.value(), "\n")[0]));
      items.back().whole.begin = block.directives.front().span.begin;
      items.back().whole.end = block.directives.back().span.end;
    }
    for (const Directive& directive : block.directives) {
      const auto kind = directive.spec ? kind_of_definition(directive.spec->keyword) : std::nullopt;
      if (!kind) continue;
      (head ? items.back().children : items)
          .push_back(item_of(directive, *kind, defined_name(directive)));
    }
  }
  return items;
}

}  // namespace tspec::lsp
