#include "compiler/lowering/shell_commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "compiler/lowering/shell_places.hpp"
#include "runtime/shell/syntax.hpp"

namespace tspec {
namespace {

using Words = std::vector<std::string_view>;

bash::List statements_of(std::string_view script) try {
  return bash::parse(script).statements;
} catch (const bash::SyntaxError&) {
  return {};
}

void for_each_command(const bash::List& statements, const auto& visit) {
  for (const bash::Statement& statement : statements) {
    for (const bash::Pipeline& pipeline : statement.pipelines) {
      for (const bash::Command& command : pipeline.stages) {
        visit(command);
        for (const bash::List& condition : command.conditions) for_each_command(condition, visit);
        for (const bash::List& body : command.bodies) for_each_command(body, visit);
      }
    }
  }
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
  if (is_among(name, {"cd", "pushd", "popd"}))
    return "write `CWD folder` for the whole test, or `cd folder && command` in each step";
  if (is_among(name, {"export", "declare", "typeset", "readonly"}) && has_operand &&
      !is_among(words[1], {"-p", "-f", "-F"}))
    return "write `ENV NAME=value` for the whole test";
  if (is_among(name, {"source", "."})) return "write `SOURCE file` for the whole test";
  if (name == "alias" && contains(words.back(), "=")) return kLoad;
  if (name == "shopt" && words.size() > 2 && is_among(words[1], {"-s", "-u"})) return kLoad;
  if (name == "set" && words.size() > 1 && !is_among(words.back(), {"-o", "+o"})) return kJoin;
  if (is_among(name, {"unset", "umask", "ulimit"}) && has_operand) return kJoin;
  return std::nullopt;
}

}  // namespace

bool has_no_command(std::string_view script) {
  return std::ranges::all_of(split(script, "\n"), [](std::string_view line) {
    return trim(line).empty() || trim(line) == "\\" || trim(line).starts_with('#');
  });
}

bool only_redirects(std::string_view script) {
  const bash::List statements = statements_of(script);
  bool has_effect = false;
  for_each_command(statements, [&](const bash::Command& command) {
    has_effect |= command.kind != bash::Command::Kind::Simple || !command.words.empty() ||
                  !command.assignments.empty();
  });
  return statements.empty() ? has_no_command(script) : !has_effect;
}

std::vector<std::vector<std::size_t>> find_commands_of_values(std::string_view script) {
  std::vector<std::vector<std::size_t>> found;
  for_each_command(statements_of(script), [&](const bash::Command& command) {
    if (command.words.empty() || !std::ranges::all_of(command.words, is_only_values)) return;
    std::vector<std::size_t>& holes = found.emplace_back();
    for (const std::string_view word : command.words) {
      auto hole = static_cast<std::size_t>(std::count(script.begin(), word.begin(), kHole));
      for (auto left = std::ranges::count(word, kHole); left > 0; --left) holes.push_back(hole++);
    }
  });
  return found;
}

std::optional<LostEffect> find_lost_effect(std::string_view script) {
  const bash::List statements = statements_of(script);
  if (statements.empty() || statements.back().ampersand) return std::nullopt;
  // In `cd folder || exit`, the last command that normally runs is the first.
  const bash::Statement& statement = statements.back();
  std::size_t index = statement.operators.size();
  while (index > 0 && statement.operators[index - 1].in(script) == "||") --index;
  const bash::Command& last = statement.pipelines[index].stages.back();
  if (last.kind == bash::Command::Kind::Function)
    return LostEffect{"function", "put it in a file, and load that with `SOURCE file`"};
  if (last.words.empty()) {
    if (last.assignments.empty()) return std::nullopt;
    // As in `log=$(make) || { echo "$log"; exit 1; }`.
    const std::string_view name = last.assignments[0].substr(0, last.assignments[0].find('='));
    const std::string_view handlers = script.substr(last.range.end);
    if (contains(handlers, fmt::format("${}", name)) ||
        contains(handlers, fmt::format("${{{}", name)))
      return std::nullopt;
    return LostEffect{"assignment",
                      "write `ENV NAME=value`, or capture output with `EXPECT (?P<name>.+)`"};
  }
  const auto fix = lasting_form_of(last.words);
  if (!fix) return std::nullopt;
  return LostEffect{fmt::format("`{}`", last.words[0]), *fix};
}

}  // namespace tspec
