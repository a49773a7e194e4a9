// Nothing says which word of a comment marks it as a test, and which is the expected value. So each
// comment is repeated, with another word changed in each copy.
#include "tools/mutation/languages/code_digest.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/strings.hpp"

namespace tspec::mutation {
namespace {

constexpr std::size_t kMostCopies = 64;

bool is_in_word(char c) { return static_cast<signed char>(c) < 0 || std::isalnum(c) != 0; }

// `number` counts the words from the end, where an expected value tends to be.
std::string with_changed_word(std::string_view line, std::size_t number) {
  std::string changed(line);
  for (std::size_t end = line.size(); end > 0; --end) {
    if (!is_in_word(line[end - 1])) continue;
    std::size_t begin = end - 1;
    while (begin > 0 && is_in_word(line[begin - 1])) --begin;
    if (number-- == 0) return changed.insert(line[begin] == '0' ? begin : end, "1");
    end = begin + 1;
  }
  return changed;
}

std::string garbled_copies(std::string_view comment, std::string_view separator) {
  std::vector<std::string> copies;
  while (copies.size() < kMostCopies) {
    std::string copy = join(split(comment, "\n"), "\n", [&](std::string_view line) {
      return with_changed_word(line, copies.size());
    });
    if (copy == comment) break;
    copies.push_back(std::move(copy));
  }
  return copies.empty() ? std::string(comment) : join(copies, separator);
}

}  // namespace

std::string with_masked_comments(std::string_view text, Language language,
                                 const std::set<std::string>& digests) {
  const Rules& rules = rules_of(language);
  const ParseTree tree(text, rules.grammar());
  std::string masked(text);
  for (const auto& [comment, digest] : plain_comments(tree, rules)) {
    if (!digests.contains(digest)) continue;
    std::ranges::replace_if(
        std::span(masked).subspan(tree.offset_of(comment), comment.size()),
        [](char c) { return !contains("#/*! \t\r\n", {&c, 1}); }, 'x');
  }
  return masked;
}

std::string with_garbled_comments(std::string_view text, Language language) {
  const Rules& rules = rules_of(language);
  const ParseTree tree(text, rules.grammar());
  std::string garbled;
  std::size_t done = 0;
  for (const auto& [comment, digest] : plain_comments(tree, rules)) {
    const std::size_t begin = tree.offset_of(comment);
    garbled += text.substr(done, begin - done);
    done = begin + comment.size();
    const bool ends_line = text.find_first_not_of(" \t\r", done) == text.find('\n', done);
    garbled += garbled_copies(comment, ends_line || !comment.starts_with("/*") ? "\n" : " ");
  }
  return garbled.append(text.substr(done));
}

}  // namespace tspec::mutation
