// What the checker finds in one file. Nothing is evaluated, so nothing from the file can run.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check.hpp"

namespace tspec::lsp {

struct Analysis {
  std::unique_ptr<Program> program = std::make_unique<Program>();
  const Unit* unit = nullptr;  // null if the file is too large to be read
  // All located in this file. Another file's first error is shown where this one refers to it.
  std::vector<Diagnostic> problems;
};

// Checks the single suite in `request`.
Analysis analyse_suite(const CheckRequest& request, const Disk& disk);

// The module that a USE has loaded, or null.
const Unit* module_of(const Unit& unit, const Directive& use);

struct Replacement {
  Span span;
  std::string text;
};

// The edit that applies the diagnostic's "did you mean" suggestion, if it has one.
std::optional<Replacement> quick_fix(const Diagnostic& diagnostic);

// A test block that the editor can offer to run, with all its table rows.
struct Runnable {
  Span head;
  std::string id;
  std::string filter;  // for --filter
};

std::vector<Runnable> runnables(const Analysis& analysis);

// Where `word` stands in the span as a whole word: its first or its last place.
std::optional<Span> first_word(Span span, std::string_view word);
std::optional<Span> last_word(Span span, std::string_view word);

}  // namespace tspec::lsp
