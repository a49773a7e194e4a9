// stdout and stderr.
#pragma once

#include "base/notices.hpp"
#include "driver/reports/output_stream.hpp"

namespace tspec {

OutputStream& standard_output();
OutputStream& standard_error();
// On stderr: "error: ...", "warning: ..." and so on.
Notices& notices();

// A name or a message as one line, which no CI service can take for a command.
std::string printable_line(std::string_view bytes);

}  // namespace tspec
