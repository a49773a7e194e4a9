#include "cli/stream.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

class PrintedNotices : public Notices {
  void note(std::string_view message) override { complain("note", message); }
  void warn(std::string_view message) override { complain("warning", message); }
  void error(std::string_view message) override { complain("error", message); }
  void show(const Diagnostic& diagnostic) override {
    OutputStream& stream = standard_error();
    stream.write(with_wrapped_advice(render(diagnostic, stream.palette()), stream.columns()) +
                 "\n");
  }

  // What follows a blank line is quoted below.
  static void complain(std::string_view kind, std::string_view message) {
    OutputStream& stream = standard_error();
    const std::size_t blank_line = message.find("\n\n");
    std::string text = fmt::format(
        "{}: {}\n", stream.palette().paint(kind == "error" ? Colour::Red : Colour::Yellow, kind),
        printable_line(message.substr(0, blank_line)));
    if (blank_line != std::string_view::npos) {
      for (const std::string_view line : split(trim_end(message.substr(blank_line + 2)), "\n"))
        text += fmt::format("  |{}{}\n", line.empty() ? "" : " ", printable_line(line));
    }
    stream.write(text);
  }
};

}  // namespace

Notices& notices() {
  static PrintedNotices printed;
  return printed;
}

OutputStream& standard_output() {
  static OutputStream stream(STDOUT_FILENO);
  return stream;
}

OutputStream& standard_error() {
  static OutputStream stream(STDERR_FILENO);
  return stream;
}

std::string printable_line(std::string_view bytes) {
  return without_ci_markers(visible_line(bytes));
}

}  // namespace tspec
