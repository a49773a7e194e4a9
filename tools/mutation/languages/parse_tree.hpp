// A tree-sitter parse, copied into plain nodes that know their parents.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

struct TSLanguage;

namespace tspec::mutation {

// `list` is space-separated.
bool is_one_of(std::string_view word, std::string_view list);

struct Node {
  std::string_view type;   // of a keyword or a sign, its text
  std::string_view field;  // its role in its parent
  std::string_view text;
  bool is_named = false;
  bool has_error = false;  // in it or below it
  const Node* parent = nullptr;
  const Node* previous = nullptr;  // siblings
  const Node* next = nullptr;
  const Node* token_before = nullptr;
  std::vector<const Node*> children;  // without comments

  // An entry of the list is a type, or `parent_type.field`.
  bool is(std::string_view list) const;
  // These give an empty node, not null, if there is none.
  const Node& child(std::string_view field_name) const;
  const Node& first_named() const;
  std::vector<const Node*> named_children() const;
  // Whether it, or a node below it, is one of these.
  bool holds(std::string_view list) const;
  const Node& without_parentheses() const;

  explicit operator bool() const { return !type.empty(); }
};

// Its views point into the text.
class ParseTree {
 public:
  // Throws Unreadable.
  ParseTree(std::string_view text, const TSLanguage* grammar);
  ParseTree(const ParseTree&) = delete;

  std::string_view text() const { return text_; }
  std::size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }
  const Node& root() const { return nodes_[1]; }
  // In the order of the text, parents first.
  const std::deque<Node>& nodes() const { return nodes_; }
  const std::vector<std::string_view>& comments() const { return comments_; }

 private:
  std::string_view text_;
  std::deque<Node> nodes_;  // the first is an empty parent for the root
  std::vector<std::string_view> comments_;
};

}  // namespace tspec::mutation
