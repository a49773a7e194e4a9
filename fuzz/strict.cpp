// Rewrites any bytes as a command of the default shell.
#include <algorithm>

#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "runtime/shell/failures.hpp"
#include "runtime/shell/rewrite.hpp"

namespace tspec::fuzz {

void strict(std::string_view input) {
  bash::Rewriter rewriter({input});
  rewriter.marks_early_commands = rewriter.expects_failure = input.size() % 2 == 1;
  std::string rewritten;
  try {
    rewritten = rewriter.rewrite_command(input);
  } catch (const std::runtime_error& error) {
    require(contains(error.what(), "in line "), "a refusal names the line", error.what());
  }
  if (!rewritten.empty()) {
    require(std::ranges::count(rewritten, '\n') == std::ranges::count(input, '\n'),
            "lines keep their numbers", rewritten);
  }
  // A command can write anything to the FIFO.
  bash::FailureLog log;
  log.sites = rewriter.sites;
  if (const auto event = bash::parse_event(input)) log.add(*event);
  require(log.failure_after(1).has_value() || contains(input, "\tex"), "a failure is not lost");
}

}  // namespace tspec::fuzz
