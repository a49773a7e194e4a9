// Mutation operators for a shell's simple commands, given as lists of unexpanded words.
#pragma once

#include <span>

#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {

bool is_assignment(std::string_view word);
// `words` excludes the redirections.
void mutate_command(std::span<const std::string_view> words, Findings& found);
// `words` are the arguments of [ ], [[ ]] or `test`.
void mutate_test(std::span<const std::string_view> words, Findings& found);

}  // namespace tspec::mutation
