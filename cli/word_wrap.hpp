// Breaks prose between words, so that a terminal does not break it inside them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tspec {

// For text that starts at column `indent`, as its later lines then do. No word is split.
std::string word_wrapped(std::string_view text, std::size_t indent, std::size_t columns);

// Wraps the notes of frames that are tspec's own prose. Commands and output stay as they are, to
// be copied. With 0 columns, as in a pipe, nothing changes.
std::string with_wrapped_advice(std::string_view text, std::size_t columns);

}  // namespace tspec
