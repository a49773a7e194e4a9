// Rewrites a script so that bash's ERR trap sees every failure that the script does not handle.
//
// By itself the trap misses `! cmd`, the left side of `&&`, `exit` in a substitution, and errors of
// the shell's own. The inserted code calls strict.bash. It keeps every line's number, `$?` and
// `$_`.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::bash {

// A pipeline, substitution or background job that reports refer to by number.
struct Site {
  struct Stage {
    std::string text;
    bool is_compound = false;
  };

  std::string file;  // empty in the command itself
  std::size_t line = 0;
  std::vector<Stage> stages;
};

// Whether a command seems to start with `!`.
bool has_negation(std::string_view script);

class Rewriter {
 public:
  // Picks a file descriptor number for its own use that none of `texts` seems to use.
  explicit Rewriter(const std::vector<std::string_view>& texts);

  // All throw std::runtime_error, with the line, if the text is not valid bash.
  std::string rewrite_command(std::string_view text);
  // For one of a transcript's commands, whose jobs may outlast it. Empty if it is only a comment.
  std::string rewrite_in_transcript(std::string_view text);
  std::string rewrite_sourced(std::string_view text, const std::string& path);

  bool will_be_stopped = false;  // by tspec, so that the command may never get to its end
  bool expands_aliases;

  bool marks_early_commands = false;  // so that their failure is told from that of the last
  bool expects_failure = false;       // of the text that is rewritten next
  std::vector<Site> sites = {{}};     // 0 stands for none
  bool keeps_errors = false;          // that a command sends elsewhere
  bool creates_markers = false;
  std::vector<std::string> functions;
  bool loads_code = false;                  // with `source`, or with `eval` of a computed text
  bool runs_commands_side_by_side = false;  // in a pipeline or as jobs

 private:
  class Pass;

  int marker_descriptor_;
  // Each inserted call replaces bash's own, so then one follows every command and keeps a copy.
  bool reads_pipestatus_;
  bool has_negation_;
  bool starts_jobs_ = false;
  std::set<std::string, std::less<>> exiting_functions_;   // such as `die`
  std::set<std::string, std::less<>> negating_functions_;  // such as `refute`
  std::set<std::string, std::less<>> failing_functions_;   // such as `fail`
  std::set<std::string, std::less<>> comparing_aliases_;   // of `grep`, for one
  std::size_t sourced_files_ = 0;
};

}  // namespace tspec::bash
