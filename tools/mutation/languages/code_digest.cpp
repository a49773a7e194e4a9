#include "tools/mutation/languages/code_digest.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

constexpr std::size_t kCommentDigits = 12;

// Between the parts of these, white space is content.
bool is_verbatim(const Node& node) {
  return node.is("ERROR") || contains(node.type, "string") || contains(node.type, "heredoc") ||
         contains(node.type, "jsx");
}

// As in `# RUN: sh %s`, `// example: 5`, `# >>> f()` or `# f(1) => 2`, which a test may run.
bool may_hold_test(std::string_view comment) {
  return std::ranges::any_of(split(comment, "\n"), [](std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of("#/*! \t"), line.size()));
    const std::string_view first = line.substr(0, line.find(' '));
    const bool is_label =
        first.ends_with(':') && !is_among(first, {"TODO:", "FIXME:", "XXX:", "NOTE:", "Note:"});
    return is_label || is_among(first, {"RUN", "CHECK", "EXPECT", "@expect"}) ||
           is_among(first, {"$", ">", ">>>"}) || contains(line, "=>");
  });
}

// Comments that fill successive lines are read together: one may end, skip or complete another.
std::vector<std::string_view> blocks_of_comments(const ParseTree& tree) {
  const std::string_view text = tree.text();
  std::vector<std::string_view> blocks;
  bool may_go_on = false;
  for (const std::string_view comment : tree.comments()) {
    const std::size_t begin = tree.offset_of(comment);
    const std::string_view before = text.substr(0, begin);
    const std::size_t gap = before.find_last_not_of(kWhitespace) + 1;
    const auto breaks = std::ranges::count(before.substr(gap), '\n');
    const bool fills_line =
        (gap == 0 || breaks > 0) && !comment.starts_with("/*") && !comment.starts_with("#!");
    if (may_go_on && fills_line && breaks == 1 &&
        gap <= tree.offset_of(blocks.back()) + blocks.back().size()) {
      blocks.back() = {blocks.back().data(),
                       begin + comment.size() - tree.offset_of(blocks.back())};
    } else {
      blocks.push_back(comment);
    }
    may_go_on = fills_line;
  }
  return blocks;
}

class Digester {
 public:
  Digester(const ParseTree& tree, const Rules& rules) : tree_(tree), rules_(rules) {}

  CodeDigest take() {
    add_node(tree_.root());
    add_gap(tree_.text().size());
    return {digest_.hex(), mapped(comments_, &PlainComment::digest)};
  }

  // Call take() first.
  const std::vector<PlainComment>& comments() const { return comments_; }

 private:
  bool is_significant(std::string_view block) const {
    return may_hold_test(block) ||
           (block.starts_with("#!") && tree_.offset_of(block) <= kByteOrderMark.size()) ||
           std::ranges::any_of(split(rules_.significant_comments, " "),
                               [&](std::string_view word) { return contains(block, word); });
  }

  // Adds the text between two tokens.
  void add_gap(std::size_t end) {
    std::string gap = done_ == 0 ? "\n" : "";
    for (; comment_ < blocks_.size(); ++comment_) {
      const std::string_view comment = blocks_[comment_];
      const std::size_t begin = tree_.offset_of(comment);
      if (begin >= end) break;
      if (begin < done_ || is_significant(comment)) continue;
      comments_.push_back(
          {comment, Digest(digest_).add(trim(comment)).hex().substr(0, kCommentDigits)});
      gap += tree_.text().substr(done_, begin - done_);
      done_ = begin + comment.size();
    }
    if (done_ < end) gap += tree_.text().substr(done_, end - done_);
    done_ = std::max(done_, end);
    const std::size_t line_end = gap.rfind('\n');
    if (trim(gap).empty() && end == tree_.text().size()) {
      gap.clear();
    } else if (trim(gap).empty()) {
      gap = line_end != std::string::npos ? gap.substr(line_end) : gap.substr(0, 1);
    } else {
      // It holds a comment that counts, such as the #! line.
      std::vector<std::string_view> lines = split(gap, "\n");
      std::erase_if(lines, [](std::string_view line) { return line.empty(); });
      gap = join(lines, "\n", std::identity());
    }
    digest_.add(gap);
  }

  void add_node(const Node& node) {
    digest_.add(node.type);
    if (node.children.empty() && node.parent->type.empty()) return;
    if (node.children.empty() || is_verbatim(node)) {
      add_gap(tree_.offset_of(node.text));
      digest_.add(node.text);
      done_ = std::max(done_, tree_.offset_of(node.text) + node.text.size());
    } else {
      for (const Node* child : node.children) add_node(*child);
    }
    digest_.add("");
  }

  const ParseTree& tree_;
  const Rules& rules_;
  std::vector<std::string_view> blocks_ = blocks_of_comments(tree_);
  Digest digest_;
  std::vector<PlainComment> comments_;
  std::size_t done_ = 0;
  std::size_t comment_ = 0;
};

}  // namespace

CodeDigest code_digest(const ParseTree& tree, const Rules& rules) {
  // With cgo, a comment holds C code.
  if (rules.language == Language::Go && contains(tree.text(), "\"C\""))
    return {Digest().add(tree.text()).hex()};
  return Digester(tree, rules).take();
}

std::vector<PlainComment> plain_comments(const ParseTree& tree, const Rules& rules) {
  Digester digester(tree, rules);
  digester.take();
  return digester.comments();
}

}  // namespace tspec::mutation
