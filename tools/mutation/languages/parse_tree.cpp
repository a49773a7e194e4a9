#include "tools/mutation/languages/parse_tree.hpp"

#include <tree_sitter/api.h>
#include <utf8.h>

#include <algorithm>
#include <ctime>
#include <memory>

#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {
namespace {

// Recovery from syntax errors can take quadratic time.
constexpr std::clock_t kMostParseSeconds = 20;
// The passes over the tree are recursive. Each `else if` nests one or two levels deeper.
constexpr std::uint32_t kDeepestNode = 2000;

const Node& no_node() {
  static const Node none{.parent = &none};
  return none;
}

// The grammars take only UTF-8. Offsets stay the same.
std::string as_utf8(std::string_view text) {
  std::string valid(text);
  for (auto at = valid.begin(); (at = utf8::find_invalid(at, valid.end())) != valid.end();)
    *at = '_';
  return valid;
}

using TreeHandle = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

TreeHandle parse_with(const TSLanguage* grammar, std::string text) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar);
  const auto read = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* size) {
    const std::string_view all = *static_cast<std::string*>(payload);
    const std::string_view rest = all.substr(std::min<std::size_t>(offset, all.size()));
    *size = rest.size();
    return rest.data();
  };
  std::clock_t deadline = std::clock() + kMostParseSeconds * CLOCKS_PER_SEC;
  const auto is_late = [](TSParseState* state) {
    return std::clock() > *static_cast<std::clock_t*>(state->payload);
  };
  TSTree* tree = ts_parser_parse_with_options(
      parser.get(), nullptr, {&text, read, TSInputEncodingUTF8, nullptr}, {&deadline, is_late});
  if (!tree) throw Unreadable(0, "parsing this file takes too long");
  return {tree, ts_tree_delete};
}

class Copier {
 public:
  Copier(std::string_view text, TSNode root, std::deque<Node>& nodes,
         std::vector<std::string_view>& comments)
      : text_(text), cursor_(ts_tree_cursor_new(root)), nodes_(nodes), comments_(comments) {}
  Copier(const Copier&) = delete;
  ~Copier() { ts_tree_cursor_delete(&cursor_); }

  // Copies the cursor's node and its later siblings.
  void copy_children(Node& parent, std::uint32_t depth) {
    Node* previous = nullptr;
    do {
      const TSNode found = ts_tree_cursor_current_node(&cursor_);
      const std::size_t begin = std::min<std::size_t>(ts_node_start_byte(found), text_.size());
      const std::string_view text = text_.substr(begin, ts_node_end_byte(found) - begin);
      const std::string_view type = ts_node_type(found);
      if (depth > kDeepestNode) throw Unreadable(begin, "this is nested too deeply");
      if (is_one_of(type, "comment line_comment block_comment")) {
        comments_.push_back(text);
        continue;
      }
      const char* field = ts_tree_cursor_current_field_name(&cursor_);
      Node& node = nodes_.emplace_back(Node{type, field ? field : "", text, ts_node_is_named(found),
                                            ts_node_has_error(found), &parent,
                                            previous ? previous : &no_node(), &no_node(), token_});
      parent.children.push_back(&node);
      if (previous) previous->next = &node;
      previous = &node;
      if (ts_tree_cursor_goto_first_child(&cursor_)) {
        copy_children(node, depth + 1);
        ts_tree_cursor_goto_parent(&cursor_);
      } else {
        token_ = &node;
      }
    } while (ts_tree_cursor_goto_next_sibling(&cursor_));
  }

 private:
  std::string_view text_;
  TSTreeCursor cursor_;
  std::deque<Node>& nodes_;
  std::vector<std::string_view>& comments_;
  const Node* token_ = &no_node();
};

// The grammar for bash may take a line such as `a=$1 b=$2` for the start of the next command.
std::vector<std::size_t> missed_ends_of_commands(const ParseTree& tree) {
  std::vector<std::size_t> ends;
  for (const Node& node : tree.nodes()) {
    if (!node.parent->is("command ERROR") || !node.is("variable_assignment file_redirect"))
      continue;
    const std::size_t end = tree.offset_of(node.text) + node.text.size();
    const std::size_t next = tree.text().find_first_not_of(" \t", end);
    if (next != std::string_view::npos && (tree.text()[next] == '\n' || tree.text()[next] == '#'))
      ends.push_back(end);
  }
  return ends;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

bool Node::is(std::string_view list) const {
  return is_one_of(type, list) ||
         (!field.empty() && list.find('.') != std::string_view::npos &&
          is_one_of(std::string(parent->type).append(".").append(field), list));
}

const Node& Node::child(std::string_view field_name) const {
  const auto found = std::ranges::find(children, field_name, &Node::field);
  return found == children.end() ? no_node() : **found;
}

const Node& Node::first_named() const {
  const auto found = std::ranges::find(children, true, &Node::is_named);
  return found == children.end() ? no_node() : **found;
}

std::vector<const Node*> Node::named_children() const {
  std::vector<const Node*> named;
  std::ranges::copy_if(children, std::back_inserter(named), &Node::is_named);
  return named;
}

bool Node::holds(std::string_view list) const {
  return is(list) ||
         std::ranges::any_of(children, [&](const Node* node) { return node->holds(list); });
}

const Node& Node::without_parentheses() const {
  return is("parenthesized_expression") ? first_named().without_parentheses() : *this;
}

ParseTree::ParseTree(std::string_view text, const TSLanguage* grammar) : text_(text) {
  std::string parsed = as_utf8(text);
  const auto parse = [&] {
    const TreeHandle tree = parse_with(grammar, parsed);
    nodes_.clear();
    comments_.clear();
    Copier(text, ts_tree_root_node(tree.get()), nodes_, comments_)
        .copy_children(nodes_.emplace_back(no_node()), 0);
  };
  parse();
  const std::vector<std::size_t> missed = missed_ends_of_commands(*this);
  for (const std::size_t end : missed) parsed[end] = ';';
  if (!missed.empty()) parse();
}

}  // namespace tspec::mutation
