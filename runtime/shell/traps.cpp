#include "runtime/shell/traps.hpp"

#include <algorithm>
#include <ranges>

#include "base/keys.hpp"
#include "runtime/shell/quoting.hpp"
#include "runtime/shell/syntax.hpp"

namespace tspec::bash {
namespace {

bool has_trap(const List& statements, int signal);

bool has_trap(const Command& command, int signal) {
  const auto is_signal = [&](std::string_view word) {
    word = literal_text(word).value_or("");
    return parse_signal(word) == signal || word == std::to_string(signal);
  };
  if (command.name() == "trap")
    return std::ranges::any_of(command.words | std::views::drop(2), is_signal);
  return command.kind != Command::Kind::Subshell &&
         std::ranges::any_of(command.bodies,
                             [&](const List& body) { return has_trap(body, signal); });
}

bool has_trap(const List& statements, int signal) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    return !statement.ampersand &&
           std::ranges::any_of(statement.pipelines, [&](const Pipeline& pipeline) {
             return pipeline.stages.size() == 1 && has_trap(pipeline.stages[0], signal);
           });
  });
}

}  // namespace

bool traps_signal(std::string_view script, int signal) {
  try {
    return has_trap(parse(script).statements, signal);
  } catch (const SyntaxError&) {
    return false;
  }
}

}  // namespace tspec::bash
