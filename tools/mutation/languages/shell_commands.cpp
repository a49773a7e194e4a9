#include "tools/mutation/languages/shell_commands.hpp"

#include <algorithm>
#include <map>

#include "tools/mutation/languages/cursor.hpp"

namespace tspec::mutation {
namespace {

bool is_number(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_digit);
}

// The numbers among a command's arguments are left alone: they may be signals, modes or pids.
void mutate_value(std::string_view word, Findings& found) {
  if (word.size() > 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0])
    word = word.substr(1, word.size() - 2);
  if (is_number(word)) mutate_number(word, false, found);
  if (is_one_of(word, "true false"))
    found.changes.push_back({word, word == "true" ? "false" : "true", kBoolean});
}

}  // namespace

bool is_assignment(std::string_view word) {
  const std::string_view::const_iterator end = std::ranges::find_if_not(word, is_word_character);
  const std::string_view rest(end, word.end());
  return end != word.begin() && (rest.starts_with('=') || rest.starts_with("+=") ||
                                 (rest.starts_with('[') && rest.find("]=") != std::string::npos));
}

void mutate_command(std::span<const std::string_view> words, Findings& found) {
  const auto head = std::ranges::find_if_not(words, is_assignment);
  const bool declares =
      head != words.end() && is_one_of(*head, "declare export local readonly typeset");
  for (const std::string_view word : std::span(words.begin(), declares ? words.end() : head)) {
    if (is_assignment(word)) mutate_value(word.substr(word.find('=') + 1), found);
  }
  if (head == words.end()) return;
  const std::span arguments(head + 1, words.end());
  if (is_one_of(*head, "true false")) mutate_value(*head, found);
  if (*head == "test") mutate_test(arguments, found);
  if (arguments.empty()) return;
  if (*head == "[") mutate_test(arguments.first(arguments.size() - 1), found);
  if (is_one_of(*head, "exit return") && is_number(arguments[0]))
    found.changes.push_back({arguments[0], arguments[0] == "0" ? "1" : "0", kExitCode});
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

}  // namespace tspec::mutation
