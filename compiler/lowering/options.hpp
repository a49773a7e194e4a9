// Directives that are written as words and key=value options, with a shell's quotes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/context.hpp"

namespace tspec {

struct WordsAndOptions {
  std::vector<std::string> words;
  std::map<std::string, std::string, std::less<>> options;
};

// A word is an option if it starts with one of `keys` and `=`. Nothing after an error; if `reason`
// is among the keys, leaving it out is one.
std::optional<WordsAndOptions> read_words_and_options(Context& context, const Directive& directive,
                                                      std::initializer_list<std::string_view> keys);

// Reports those that are not the names of lifecycle checks, or that there are none.
void require_check_names(Context& context, const Directive& directive,
                         const std::vector<std::string>& names);

}  // namespace tspec
