// Finds, in a command's output, the faults that an interpreter or a wrapper has turned into an
// ordinary exit code.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tspec::bash {

// Says what the first one is, and quotes its line. Each report in `known` excuses one of its kind.
std::optional<std::string> fault_reported_in(std::string_view output, std::string_view known = "");
// The same without the crashes and missing programs that the step's own shell reports.
std::optional<std::string> fault_of_program_in(std::string_view output);
// The same for failed imports alone, which no input of the program is likely to cause.
std::optional<std::string> failed_import_in(std::string_view output);
// The output from the first such report on, without the source that it quotes; or "".
std::string words_of_report(std::string_view coloured);

}  // namespace tspec::bash
