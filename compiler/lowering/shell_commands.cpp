#include "compiler/lowering/shell_commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/strings.hpp"
#include "compiler/lowering/shell_places.hpp"
#include "grammar/fragments.hpp"

namespace tspec {
namespace {

using Words = std::vector<std::string_view>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_assignment(std::string_view word) {
  const std::size_t sign = std::min(word.find('='), word.find("+="));
  return sign != std::string_view::npos && is_identifier(word.substr(0, sign));
}

struct SimpleCommand {
  Words words;  // without redirections, and without the assignments before the first
  bool assigns = false;
  bool defines_function = false;
  bool is_nested = false;  // in ( ) or { }
  std::string joiner;      // the operators between the previous command and this one
};

class Splitter {
 public:
  explicit Splitter(std::span<const std::string_view> tokens) : rest_(tokens) {}

  // The last one is empty, and holds the operators at the end of the script.
  std::vector<SimpleCommand> commands() {
    while (!rest_.empty()) {
      const std::string_view token = take();
      if (token.starts_with('<') || token.starts_with('>')) {
        redirection(token);
      } else if (is_shell_break(token[0])) {
        sign(token[0]);
      } else {
        word(token);
      }
    }
    end_command();
    return std::move(commands_);
  }

 private:
  std::string_view take() {
    const std::string_view token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }

  bool sees(std::string_view signs) const {
    return !rest_.empty() && contains(signs, rest_.front().substr(0, 1));
  }

  SimpleCommand& current() { return commands_.back(); }

  void end_command() {
    if (!current().words.empty() || current().assigns) commands_.emplace_back();
    current().is_nested = depth_ > 0;
  }

  void skip_list() {
    for (int open = 1; open > 0 && !rest_.empty();) {
      const std::string_view token = take();
      open += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    }
  }

  void redirection(std::string_view token) {
    const bool has_target = token.starts_with("<<") && token != "<<<";
    if (has_target || rest_.empty() || sees("<>")) return;
    if (take() != "(") return;
    skip_list();
    current().words.push_back(token);  // <( ) is a word
  }

  void sign(char c) {
    if (c == '&' && sees(">")) return;
    if (c == '(' && sees(")")) {
      take();
      current().defines_function = true;
      end_command();
      return;
    }
    if (c == '(' || c == ')') {
      bracket(c == '(');
      return;
    }
    end_command();
    current().joiner += c;
  }

  // A group counts as one command of the level around it, unless it is a function's body.
  void bracket(bool opens) {
    end_command();
    const bool is_body = commands_.size() > 1 && commands_.end()[-2].defines_function;
    if (opens && !is_body) current().words = {"("};
    depth_ = std::max(0, depth_ + (opens ? 1 : -1));
    end_command();
  }

  void word(std::string_view token) {
    const bool is_descriptor = token.find_first_not_of("0123456789") == std::string_view::npos &&
                               sees("<>") && rest_.front().begin() == token.end();
    if (is_descriptor) return;
    const bool is_first = current().words.empty();
    if (is_first && is_assignment(token)) {
      current().assigns = true;
      if (token.ends_with("=(")) skip_list();
    } else if (is_first && (token == "{" || token == "}")) {
      bracket(token == "{");
    } else if (!is_first || !is_one_of(token, {"if", "then", "elif", "else", "while", "until", "do",
                                               "!", "time"})) {
      current().words.push_back(token);
    }
  }

  std::span<const std::string_view> rest_;
  std::vector<SimpleCommand> commands_{1};
  int depth_ = 0;
};

std::vector<SimpleCommand> commands_of(std::string_view script) {
  return Splitter(find_shell_tokens(script).value_or(Words{})).commands();
}

bool is_only_values(std::string_view word) {
  constexpr std::string_view kHoleAndQuotes("\0\"'", 3);
  return word.find(kHole) != std::string_view::npos &&
         word.find_first_not_of(kHoleAndQuotes) == std::string_view::npos;
}

// Nothing for other commands, and for the forms of these that print.
std::optional<std::string_view> lasting_form_of(const Words& words) {
  constexpr std::string_view kJoin = "put the commands that need it in this same directive";
  constexpr std::string_view kLoad = "put it in a file, and load that with `SOURCE file`";
  const std::string_view name = words[0];
  const bool has_operand = words.size() > 1 && !words.back().starts_with('-');
  if (is_one_of(name, {"cd", "pushd", "popd"}))
    return "write `CWD folder` for the whole test, or `cd folder && command` in each step";
  if (is_one_of(name, {"export", "declare", "typeset", "readonly"}) && has_operand &&
      !is_one_of(words[1], {"-p", "-f", "-F"}))
    return "write `ENV NAME=value` for the whole test";
  if (is_one_of(name, {"source", "."})) return "write `SOURCE file` for the whole test";
  if (name == "alias" && contains(words.back(), "=")) return kLoad;
  if (name == "shopt" && words.size() > 2 && is_one_of(words[1], {"-s", "-u"})) return kLoad;
  if (name == "set" && words.size() > 1 && !is_one_of(words.back(), {"-o", "+o"})) return kJoin;
  if (is_one_of(name, {"unset", "umask", "ulimit"}) && has_operand) return kJoin;
  return std::nullopt;
}

}  // namespace

bool has_no_command(std::string_view script) {
  const auto tokens = find_shell_tokens(script);
  return tokens && std::ranges::all_of(*tokens, [](auto token) { return token == "\n"; });
}

bool only_redirects(std::string_view script) {
  const auto tokens = find_shell_tokens(script);
  return tokens && Splitter(*tokens).commands().size() == 1;
}

std::vector<std::vector<std::size_t>> find_commands_of_values(std::string_view script) {
  std::vector<std::vector<std::size_t>> found;
  // A pattern of a `case`, or an operand in [[ ]], can look like a command.
  if (contains(script, "esac") || contains(script, "[[ ")) return found;
  for (const SimpleCommand& command : commands_of(script)) {
    if (command.words.empty() || !std::ranges::all_of(command.words, is_only_values)) continue;
    std::vector<std::size_t>& holes = found.emplace_back();
    for (const std::string_view word : command.words) {
      auto hole = static_cast<std::size_t>(std::count(script.begin(), word.begin(), kHole));
      for (auto left = std::ranges::count(word, kHole); left > 0; --left) holes.push_back(hole++);
    }
  }
  return found;
}

std::optional<LostEffect> find_lost_effect(std::string_view script) {
  std::vector<SimpleCommand> commands = commands_of(script);
  if (contains(commands.back().joiner, "&")) return std::nullopt;
  commands.pop_back();
  std::erase_if(commands, [](const SimpleCommand& command) { return command.is_nested; });
  // In `cd folder || exit`, the last command that normally runs is the first.
  while (commands.size() > 1 && commands.back().joiner.starts_with("||")) commands.pop_back();
  if (commands.empty()) return std::nullopt;
  const SimpleCommand& last = commands.back();
  if (last.defines_function)
    return LostEffect{"function", "put it in a file, and load that with `SOURCE file`"};
  if (last.words.empty()) {
    return LostEffect{"assignment",
                      "write `ENV NAME=value`, or capture output with `EXPECT (?P<name>.+)`"};
  }
  const auto fix = lasting_form_of(last.words);
  if (!fix) return std::nullopt;
  return LostEffect{fmt::format("`{}`", last.words[0]), *fix};
}

}  // namespace tspec
