// Builds Templates from text with placeholders, choosing the shell or regex escaping of each value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/expressions/scope.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

struct WordTemplate {
  Template word;
  bool has_variable = false;  // holds a $NAME that is not expanded
};

// Each method reports its errors, at the placeholder if one is at fault, or else at `directive`.
class TemplateMaker {
 public:
  explicit TemplateMaker(Scope& scope) : scope_(scope), context_(scope.context) {}

  Parts parts(const Directive& directive);

  Template plain(const Parts& parts);
  Template plain(const Directive& directive, TextForm form = TextForm::Any);
  Template command(const Parts& parts, const Directive& directive);
  Template command(const Directive& directive) { return command(parts(directive), directive); }
  // `compiled` receives the regex if it is valid and holds no values.
  Template regex(const Parts& parts, const Directive& directive,
                 std::optional<Regex>* compiled = nullptr);

  // Nothing if a quote is left open.
  std::optional<std::vector<WordTemplate>> try_words(const Parts& parts);
  std::vector<WordTemplate> words(const Parts& parts, const Directive& directive);
  // Words needed at compile time: they may use VARs, but no run-time values.
  std::vector<std::string> fixed_words(const Directive& directive);
  std::string fixed_text(const Directive& directive);

  // The named groups of a regex, without reporting anything about its values.
  std::vector<std::string> group_names(const Directive& directive);

  // The text, if its only values are constant strings, ROOT and HERE.
  std::optional<std::string> known_text(const Template& text, std::string_view here) const;

 private:
  bool refuse_nul(const Parts& parts, const Directive& directive);
  void refuse_values(const Parts& parts, const Directive& directive);

  Scope& scope_;
  Context& context_;
};

inline Template literal(std::string text) { return {{{std::move(text)}}}; }

bool has_values(const Template& text);

}  // namespace tspec
