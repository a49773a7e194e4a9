// stdout and stderr, and how text is fitted to them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "driver/reports/output_stream.hpp"

namespace tspec {

OutputStream& standard_output();
OutputStream& standard_error();
// On stderr: "error: ...", "warning: ..." and so on.
Notices& notices();

// A name or a message as one line, which no CI service can take for a command.
std::string printable_line(std::string_view bytes);

// Wraps text that starts at column `indent`, as its later lines then do. No word is split.
std::string word_wrapped(std::string_view text, std::size_t indent, std::size_t columns);

// Wraps tspec's own notes in diagnostics. Commands and output stay unwrapped, so that they can be
// copied. With 0 columns, as in a pipe, nothing changes.
std::string with_wrapped_advice(std::string_view text, std::size_t columns);

}  // namespace tspec
