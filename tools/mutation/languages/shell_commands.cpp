// The changes to shell commands, whose operators and values are plain words to the grammar.
#include "tools/mutation/languages/changes.hpp"

#include <map>

namespace tspec::mutation {
namespace {

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

// The numbers among a command's arguments are left alone: they may be signals, modes or pids.
void mutate_value(std::string_view word, Findings& found) {
  if (word.size() > 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0])
    word = word.substr(1, word.size() - 2);
  if (is_number(word)) mutate_number(word, NegativeNumber::Plain, found);
  if (is_one_of(word, "true false"))
    found.changes.push_back({word, word == "true" ? "false" : "true", kBoolean});
}

void mutate_test(std::span<const std::string_view> words, Findings& found) {
  static const std::map<std::string_view, std::pair<const char*, std::string_view>> swaps = {
      {"-lt", {"-le", kBoundary}}, {"-le", {"-lt", kBoundary}}, {"-gt", {"-ge", kBoundary}},
      {"-ge", {"-gt", kBoundary}}, {"-eq", {"-ne", kEquality}}, {"-ne", {"-eq", kEquality}},
      {"=", {"!=", kEquality}},    {"==", {"!=", kEquality}},   {"!=", {"=", kEquality}},
      {"-z", {"-n", kEquality}},   {"-n", {"-z", kEquality}},   {"-a", {"-o", kLogical}},
      {"-o", {"-a", kLogical}},    {"&&", {"||", kLogical}},    {"||", {"&&", kLogical}}};
  const auto swap = [&](std::string_view word) {
    if (const auto other = swaps.find(word); other != swaps.end())
      found.changes.push_back({word, other->second.first, other->second.second});
  };
  // A word is an operator only by its place: in `[ "$1" = -n ]`, -n is none.
  bool expects_term = true;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (!expects_term) {
      expects_term = is_one_of(word, "-a -o && ||");
      if (expects_term) swap(word);
    } else if (i + 2 < words.size() &&
               is_one_of(words[i + 1], "-lt -le -gt -ge -eq -ne = == != =~ < > -nt -ot -ef")) {
      mutate_value(word, found);
      swap(words[i + 1]);
      mutate_value(words[i + 2], found);
      i += 2;
      expects_term = false;
    } else if (word == "!") {
      found.changes.push_back({word, "", kNegation});
    } else if (!is_one_of(word, "( \\( '('")) {
      const bool is_unary = word.size() == 2 && word[0] == '-' && i + 1 < words.size();
      if (is_unary && is_one_of(word, "-z -n")) swap(word);
      i += is_unary ? 1 : 0;
      expects_term = false;
    }
  }
}

// The grammar does not give the operators of a test their precedence, so its tree is flattened.
void collect_words(const Node& node, std::vector<std::string_view>& words) {
  if (!node.type.ends_with("_expression")) return words.push_back(node.text);
  for (const Node* child : node.children) collect_words(*child, words);
}

void mutate_command(const Node& command, Findings& found) {
  const std::string_view name = command.child("name").text;
  std::vector<std::string_view> arguments;
  for (const Node* child : command.children) {
    if (child->field == "argument") arguments.push_back(child->text);
  }
  if (is_one_of(name, "true false")) mutate_value(name, found);
  if (name == "test") mutate_test(arguments, found);
  if (arguments.empty()) return;
  if (name == "[") mutate_test(std::span(arguments).first(arguments.size() - 1), found);
  if (is_one_of(name, "exit return") && is_number(arguments[0]))
    found.add(arguments[0], arguments[0] == "0" ? "1" : "0", kExitCode);
}

void negate_command(const Node& condition, Findings& found) {
  const std::string_view head =
      condition.text.substr(0, condition.text.find_first_of(" \t\r\n;&|<>()", 1));
  if (!head.empty() && head != "!") found.add(head, "! " + std::string(head), kNegation);
}

void mutate_sign(const Node& sign, Findings& found) {
  if (sign.is("&& ||")) found.add(sign.text, sign.type == "&&" ? "||" : "&&", kLogical);
  if (sign.is("!")) found.add(sign.text, "", kNegation);
  if (sign.is("if elif while until")) negate_command(*sign.next, found);
  if (sign.is("|") && sign.next->is("command") && sign.next->text != "cat")
    found.add(sign.next->text, "cat", kCall);
}

}  // namespace

void mutate_shell_node(const Node& node, Findings& found) {
  if (node.is("command")) mutate_command(node, found);
  if (node.is("variable_assignment") && !node.parent->is("c_style_for_statement"))
    mutate_value(node.child("value").text, found);
  if (node.is("test_command") && node.children.size() > 2) {
    std::vector<std::string_view> words;
    for (const Node* child : std::span(node.children).subspan(1, node.children.size() - 2))
      collect_words(*child, words);
    mutate_test(words, found);
  }
  if (!node.is("list pipeline negated_command if_statement elif_clause while_statement")) return;
  for (const Node* child : node.children) {
    if (!child->is_named && !child->text.empty()) mutate_sign(*child, found);
  }
}

}  // namespace tspec::mutation
