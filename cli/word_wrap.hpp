// Wraps text at word boundaries to fit the terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tspec {

// For text that starts at column `indent`, as its later lines then do. No word is split.
std::string word_wrapped(std::string_view text, std::size_t indent, std::size_t columns);

// Wraps tspec's own notes in diagnostics. Commands and output stay unwrapped, so that they can be
// copied. With 0 columns, as in a pipe, nothing changes.
std::string with_wrapped_advice(std::string_view text, std::size_t columns);

}  // namespace tspec
