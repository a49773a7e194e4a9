// Rewrites one text: a command, a sourced file, or the body of a substitution.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "runtime/shell/edits.hpp"
#include "runtime/shell/last_commands.hpp"
#include "runtime/shell/rewrite.hpp"
#include "runtime/shell/syntax.hpp"

namespace tspec::bash {

// Whether commands follow the one that runs. Each depth of jobs and of calls has a flag of its own.
inline constexpr std::string_view kOutermostFlag = "__tspec_early[__tspec_in_job<<16]";
inline constexpr std::string_view kFunctionFlag =
    "__tspec_early[__tspec_in_job<<16|${#BASH_LINENO[@]}]";

// Where the ERR trap may be off, what makes it an error if a command crashes or cannot start its
// work. Each includes those above it. strict.bash is given the last three as 1 to 3.
enum class MustStart {
  No,
  IfCallerDemands,  // a `!` or an `|| exit` around it
  IfReturned,       // it stands before `|| return`, and that ends the step
  Always,           // it stands before `|| exit`
};

// When the errors that a command sends elsewhere are kept. Each includes those above it.
// errors.bash is given the last three as 1 to 3.
enum class Keeping { Never, IfNegated, IfLast, Always };

// Where a command stands.
struct Context {
  bool is_condition = false;    // of `if` or `while`, or left of `||`
  bool decides_branch = false;  // the former
  bool saves_status = false;    // left of `|| name=$?`
  bool must_succeed = false;    // left of a handler that only fails, such as `|| exit 1`
  bool in_function = false;
  bool in_loop = false;
  bool in_job = false;
  bool in_sourced_file = false;
  MustStart must_start = MustStart::No;
};

// Where a text comes from.
struct Origin {
  std::string file;
  std::size_t file_number = 0;  // from 1, of a sourced file
  std::size_t line = 1;
};

class Rewriter::Pass {
 public:
  Pass(Rewriter& rewriter, std::string_view text, Origin origin);
  const Script& script() const { return script_; }
  // After an expansion error, bash drops the rest of the line and goes on with the next.
  void rewrite_lines(Context context);
  // Call before these statements are rewritten.
  void mark_early_commands(const List& statements, std::string_view flag = kOutermostFlag);
  void append(const List& statements, std::string_view command);
  std::string result() { return edits_.applied_to(text_); }

 private:
  void replace(Range range, std::string text) { edits_.replace(range, std::move(text)); }
  void insert(std::size_t offset, std::string text) { replace({offset, offset}, std::move(text)); }
  void place(const EarlyMarks& marks, std::string_view flag);
  std::size_t line_of(std::size_t offset) const;
  Range range_of(std::string_view word) const;
  std::size_t add_site(Range range, std::span<const Command> stages = {});
  static std::string after_arithmetic(const std::string& expression);
  static std::string enter(std::size_t site, std::uint64_t marked_stages);
  std::span<const Substitution> substitutions_from(std::size_t offset) const;
  bool has_substitution(Range range) const;
  bool assigns_one_substitution(const Command& command) const;
  bool mark(const Command& command, const std::string& marker, Context context);
  void enclose(std::size_t opening, std::span<const Command> stages, std::uint64_t marked,
               std::string_view judge, std::string_view calls = {});

  // rewrite_starts.cpp
  std::string calls_of(std::span<const Command> stages) const;
  std::string calls_of_interpreters(std::span<const Command> stages) const;
  std::string_view failing_jump(const Pipeline& pipeline) const;
  const Pipeline* handler_of(const Statement& statement, std::size_t position) const;
  bool records_failure(const Command& command) const;
  bool always_fails(const Pipeline& pipeline) const;
  bool must_succeed(const Statement& statement, std::size_t position, Context context) const;
  MustStart must_start(const Statement& statement, std::size_t position, Context context) const;
  bool says_no_with_one(const Command& command) const;
  void pass_on_assertion(const Command& call, std::size_t opening);
  bool enclose_to_check_start(std::size_t opening, std::span<const Command> stages,
                              std::uint64_t marked, Context context);

  // rewrite_errors.cpp
  Keeping keeping_in(Context context) const;
  bool may_negate(const Command& command, Context context) const;
  bool saves_status(const Statement& statement, std::size_t position) const;
  static std::string argument_for(Keeping keeping, bool is_in_function);
  static std::string copying_stage(Keeping keeping, bool is_in_function);
  bool ends_in_wait() const;
  bool keep_errors(const Command& command, Context context);
  bool copy_errors(std::span<const Command> stages, std::size_t position, Context context);
  std::string with_copy(const Substitution& found, Keeping own, const std::string& commands);
  std::string note_copies(const std::vector<std::size_t>& positions, std::size_t stages);

  // rewrite_commands.cpp
  static std::string_view jump_in(const Pipeline& pipeline, Context context);
  void list(const List& statements, Context context);
  void statement(const Statement& statement, Context context);
  std::size_t job_stages(const Pipeline& job, std::size_t site, Context context);
  void and_or(const Statement& statement, Context context);
  void pipeline(const Pipeline& pipeline, Context context);
  bool stage(const Command& stage, std::size_t position, Context context);
  void negated(const Command& command, Context context, bool tells_parent);
  void command(const Command& command, Context context);
  void forked(const Command& stage, Context context);
  void children(const Command& command, Context context);
  void fail_after_last_try(const List& body, Context context);
  void note_ending(const Command& function);
  void keep_original_body(const Command& function);
  void subshell_body(const List& body, Context context);

  // rewrite_words.cpp
  void words();
  bool keep_code(const Command& eval);
  static bool is_one_pipeline(std::string_view text);
  void note_alias(const Command& alias);
  void mark_exit_trap(const Command& trap);
  bool quoted_commands(const Command& command, Context context);
  void substitution(const Substitution& found);
  static const Command& first_command(const List& statements);
  bool reads_file(std::string_view body, const Origin& origin);
  void parameter(Range name);

  Rewriter& rewriter_;
  std::string_view text_;
  Origin origin_;
  Script script_;
  std::vector<std::size_t> newlines_;
  Edits edits_;
  std::map<std::size_t, std::size_t> counted_negations_;  // from the end of each to its start
  std::map<std::size_t, std::size_t> assignments_;        // the same, of bare assignments
  std::map<std::size_t, Keeping> assignment_keeping_;     // by the end of each
  std::map<std::size_t, Keeping> readers_of_errors_;  // by the start of each substitution's body
  Keeping most_kept_ = Keeping::Always;               // as the command around this text allows
  std::map<const Pipeline*, std::pair<std::string_view, bool>> marks_;  // a flag, and its value
  std::map<const Command*, std::string_view> last_evals_;               // each with its flag
  bool is_early_ = false;  // whether other commands follow the one that is being rewritten
  std::size_t jumps_ = 0;  // how many `test && jump` there were so far
};

}  // namespace tspec::bash
