#include "runtime/shell/reported_faults.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/shell/missing_files.hpp"

namespace tspec::bash {
namespace {

// Of an interpreter, whoever has started it, that code of the program is missing or does not parse.
bool is_complaint_about_loading(std::string_view line) {
  const std::string_view speaker = line.substr(0, line.find(": "));
  return (is_python(speaker) && (contains(line, "can't open file") || contains(line, "module"))) ||
         is_among(speaker, {"ModuleNotFoundError", "ImportError", "IndentationError"}) ||
         (speaker == "SyntaxError" && !contains(line, "JSON")) || line.ends_with("(LoadError)") ||
         std::ranges::any_of(std::array{"Try `python -h'", "Error: Cannot find module '",
                                        "Error [ERR_MODULE_NOT_FOUND]", "Can't open perl script"},
                             [&](const char* start) { return line.starts_with(start); }) ||
         (line.starts_with("Can't locate ") && contains(line, " in @INC"));
}

// Of another shell, or make, that a program has crashed or is missing.
bool is_notice_of_fault(std::string_view line) {
  if (line.ends_with(": not found")) {
    const auto parts = split(line, ": ");
    return parts[1].find_first_not_of("0123456789") == std::string_view::npos;
  }
  const std::string_view speaker = line.substr(0, line.find(": "));
  return line.ends_with("Segmentation fault") || line.ends_with("(core dumped)") ||
         line == "Aborted" || line.ends_with(": command not found") ||
         (speaker.substr(speaker.rfind('/') + 1).starts_with("make") &&
          (line.ends_with("] Error 127") || line.ends_with("] Aborted")));
}

}  // namespace

std::optional<std::string> fault_reported_in(std::string_view output) {
  for (const std::string_view line : split(output, "\n")) {
    // The program may be quoting one.
    if (line.starts_with(' ') || line.starts_with('\t')) continue;
    if (is_complaint_about_loading(line))
      return "the program failed to load: " + visible_line(line);
    if (is_notice_of_fault(line)) return "a program crashed or is missing: " + visible_line(line);
  }
  return std::nullopt;
}

}  // namespace tspec::bash
