// Directives that are written as words and key=value options, with a shell's quotes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/context.hpp"
#include "compiler/load/suite_index.hpp"

namespace tspec {

struct WordsAndOptions {
  std::vector<std::string> words;
  std::map<std::string, std::string, std::less<>> options;
};

// A word is an option if it starts with one of `keys` and `=`. Returns nothing after an error. If
// `keys` includes `reason`, that option is required.
std::optional<WordsAndOptions> read_words_and_options(Context& context, const Directive& directive,
                                                      std::initializer_list<std::string_view> keys);

// Reports an error if `names` is empty, or holds a name that is not a lifecycle check.
void require_check_names(Context& context, const Directive& directive,
                         const std::vector<std::string>& names);

// An option's value, without its quotes if it has any.
std::string_view unquoted(const Expr& value);
std::vector<std::string> named_suites(const Expr& value);

void check_flaky_suites(Context& context, const SuiteIndex& index, const Unit& unit);

}  // namespace tspec
