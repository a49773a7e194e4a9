#include "tools/coverage/bash_lines.hpp"

#include <ranges>

#include "base/strings.hpp"

namespace tspec::coverage {
namespace {

using Kind = bash::Command::Kind;

// The log has at least this much of a command, once its blanks are gone.
constexpr std::size_t kComparedBytes = 40;

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return contains(kWhitespace, {&c, 1}); });
  return rest;
}

// bash moves redirections to the end, and lays out substitutions, arrays and tests anew.
std::string stable_start(const bash::Command& command, std::string_view text) {
  if (command.kind == Kind::Test) return std::string(text.substr(0, 2));
  if (command.kind != Kind::Simple) {
    const std::string header = without_blanks(text.substr(0, kComparedBytes));
    return header.starts_with("for((") ? "((" : header.substr(0, 3);
  }
  text = text.substr(0, kComparedBytes);
  text = text.substr(
      0, std::min({text.find_first_of("<>&\\\n(`{"), text.find("$'"), text.find("$\"")}));
  return without_blanks(text.substr(0, text.find_last_not_of("$0123456789") + 1));
}

std::size_t after_continuations(std::string_view script, std::size_t offset) {
  for (;; offset += 2) {
    offset = std::min(script.find_first_not_of(" \t", offset), script.size());
    if (!script.substr(offset).starts_with("\\\n")) return offset;
  }
}

}  // namespace

BashLines::BashLines(std::string_view script) : script_(script) {
  for (std::size_t i = 0; i < script.size(); ++i) {
    if (script[i] == '\n') line_ends_.push_back(i);
  }
  add(bash::parse(script).statements, "");
}

std::uint32_t BashLines::line_at(std::size_t offset) const {
  return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
}

void BashLines::add(const bash::List& list, std::string_view function) {
  for (const bash::Statement& statement : list) {
    for (const bash::Pipeline& pipeline : statement.pipelines) {
      for (const bash::Command& stage : pipeline.stages) add(stage, function);
    }
  }
}

void BashLines::add(const bash::Command& command, std::string_view function) {
  if (command.kind == Kind::Function) function = command.function_name;
  for (const bash::List& list : command.conditions) add(list, function);
  for (const bash::List& list : command.bodies) add(list, function);
  // `for`, `select` and `case` are commands themselves, while `if` and `while` only hold some.
  const bool is_header =
      (command.kind == Kind::Loop || command.kind == Kind::Branch) && command.conditions.empty();
  if (command.kind != Kind::Simple && command.kind != Kind::Test && !is_header) return;
  const Command found{line_at(command.range.begin),
                      stable_start(command, command.range.in(script_)), std::string(function)};
  // The trap does not see a loop over an empty list, so only its body is known not to have run.
  if (command.kind != Kind::Loop || found.start == "((") counts_[found.first_line] = 0;
  // bash has read on to the token after a lone word when it notes the line.
  if (command.kind == Kind::Simple && command.range.in(script_) == command.name()) {
    by_line_.emplace(line_at(after_continuations(script_, command.range.end)), found);
    return;
  }
  const std::uint32_t last = is_header ? found.first_line : line_at(command.range.end - 1);
  for (std::uint32_t line = found.first_line; line <= last; ++line) by_line_.emplace(line, found);
}

void BashLines::mark(const TracedCommand& traced) {
  const std::string text = without_blanks(traced.text);
  const auto [first, last] = by_line_.equal_range(traced.line);
  for (const auto& [line, command] : std::ranges::subrange(first, last)) {
    const bool is_at_top =
        command.function.empty() && is_among(traced.function, {"", "main", "source"});
    if (!is_at_top && command.function != traced.function) continue;
    const bool is_in_handler = traced.is_repeated && !is_at_top;
    if (!is_in_handler && !text.starts_with(command.start)) continue;
    counts_[command.first_line] = 1;
    // In `retry \` above `|| retry`, both are given the second line, and the first runs first.
    if (command.first_line != line && text == command.start) return;
  }
}

}  // namespace tspec::coverage
