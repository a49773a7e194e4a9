// The changes to a shell's simple commands, which are lists of words as they are written.
#pragma once

#include <span>

#include "tools/mutation/languages/languages.hpp"

namespace tspec::mutation {

bool is_assignment(std::string_view word);
// Without its redirections.
void mutate_command(std::span<const std::string_view> words, Findings& found);
// What stands in [ ] or [[ ]], or follows `test`.
void mutate_test(std::span<const std::string_view> words, Findings& found);

}  // namespace tspec::mutation
