#include "cli/review.hpp"

#include <poll.h>
#include <unistd.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/reports/failure.hpp"

namespace tspec {
namespace {

// Nothing at the end of input, or after Ctrl-C.
std::optional<std::string> read_answer() {
  constexpr int kLookMilliseconds = 100;
  constexpr std::size_t kLongest = 1000;
  std::string line;
  while (interrupting_signal() == 0 && line.size() < kLongest) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, kLookMilliseconds) <= 0) continue;
    char c = 0;
    if (read(STDIN_FILENO, &c, 1) != 1) break;
    if (c == '\n') return std::string(trim(line));
    line += c;
  }
  return std::nullopt;
}

}  // namespace

Reviewer reviewer_on(OutputStream& screen) {
  return [&screen, for_the_rest = std::optional<bool>()](const TestDescription& test,
                                                         const Finding& change) mutable {
    if (for_the_rest) return *for_the_rest;
    screen.write("REVIEW " + visible_line(test.id) + "\n" +
                 reports::render_findings({.findings = {change}}, {screen.palette(), true}));
    for (;;) {
      screen.write("Accept this change? [y]es, [n]o, [a]ll the rest, [q]uit: ");
      const std::string answer = read_answer().value_or("q");
      if (!isatty(STDIN_FILENO)) screen.write(visible_line(answer) + "\n");
      if (is_among(answer, {"a", "all", "q", "quit"})) return *(for_the_rest = answer[0] == 'a');
      if (is_among(answer, {"y", "yes", "n", "no"})) return answer[0] == 'y';
    }
  };
}

}  // namespace tspec
