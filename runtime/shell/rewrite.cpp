#include "runtime/shell/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/shell/edits.hpp"
#include "runtime/shell/last_commands.hpp"
#include "runtime/shell/quoting.hpp"
#include "runtime/shell/syntax.hpp"

namespace tspec::bash {
namespace {

using Kind = Command::Kind;

constexpr std::size_t kMostMarkedStages = 63;  // the bits of a shell integer
constexpr std::size_t kLongestQuote = 200;

int unused_descriptor(const std::vector<std::string_view>& texts) {
  for (int fd = 9; fd > 2; --fd) {
    const auto is_used = [&](std::string_view text) {
      return contains(text, fmt::format("{}>", fd)) || contains(text, fmt::format("{}<", fd));
    };
    if (std::ranges::none_of(texts, is_used)) return fd;
  }
  return 253;
}

// Where a command stands.
struct Context {
  bool is_condition = false;    // of `if` or `while`, or left of `||`
  bool decides_branch = false;  // the former
  bool in_function = false;
  bool in_loop = false;
  bool in_job = false;
  bool in_sourced_file = false;
};

// Where a text comes from.
struct Origin {
  std::string file;
  std::size_t file_number = 0;  // from 1, of a sourced file
  std::size_t line = 1;
};

}  // namespace

// Rewrites one text: a command, a sourced file, or the body of a substitution.
class Rewriter::Pass {
 public:
  Pass(Rewriter& rewriter, std::string_view text, Origin origin)
      : rewriter_(rewriter), text_(text), origin_(std::move(origin)) {
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at)
      newlines_.push_back(at);
    try {
      script_ = parse(text);
    } catch (const SyntaxError& error) {
      throw std::runtime_error(fmt::format(
          "shell syntax error in line {}{}: {}", line_of(error.offset),
          origin_.file.empty() ? " of the command" : " of " + origin_.file, error.what()));
    }
  }

  const Script& script() const { return script_; }

  // After an expansion error, bash drops the rest of the line and goes on with the next.
  void rewrite_lines(Context context) {
    for (const Statement& each : script_.statements) {
      if (each.starts_line && &each != script_.statements.data()) {
        insert(each.pipelines[0].begin,
               "case $? in (0) ;; (*) builtin enable exit; builtin exit 1;; esac; ");
      }
      const std::size_t jumps = jumps_;
      statement(each, context);
      if (jumps_ != jumps && !each.ampersand)
        insert(each.pipelines.back().end(), "; case 0 in esac");
    }
    words();
  }

  // Call before these statements are rewritten. Each depth of calls has a flag of its own.
  void mark_early_commands(const List& statements, bool is_function) {
    if (!rewriter_.marks_early_commands) return;
    EarlyMarks marks = find_early_marks(statements);
    // The flag may be left from another call.
    if (is_function && !statements.empty()) marks.emplace(statements[0].pipelines.data(), false);
    for (const auto& [pipeline, is_early] : marks) {
      marks_[pipeline] =
          fmt::format("__tspec_early[{}]={:d}", is_function ? "${#BASH_LINENO[@]}" : "0", is_early);
    }
  }

  void append(const List& statements, std::string_view command) {
    if (statements.empty()) return;
    const Statement& last = statements.back();
    if (last.ampersand) {
      insert(last.ampersand->end, fmt::format(" {};", command));
    } else {
      insert(last.pipelines.back().end(), fmt::format("; {}", command));
    }
  }

  std::string result() { return edits_.applied_to(text_); }

 private:
  void replace(Range range, std::string text) { edits_.replace(range, std::move(text)); }
  void insert(std::size_t offset, std::string text) { replace({offset, offset}, std::move(text)); }

  std::size_t line_of(std::size_t offset) const {
    return origin_.line + (std::ranges::lower_bound(newlines_, offset) - newlines_.begin());
  }

  std::size_t add_site(Range range, std::span<const Command> stages = {}) {
    Site site{origin_.file, line_of(range.begin)};
    const auto quote = [&](Range part) { return clipped(part.in(text_), kLongestQuote); };
    for (const Command& stage : stages)
      site.stages.push_back({quote(stage.range), stage.kind > Kind::Test});
    if (stages.empty()) site.stages.push_back({quote(range)});
    rewriter_.sites.push_back(std::move(site));
    return rewriter_.sites.size() - 1;
  }

  // Unlike any command, `case` evaluates arithmetic without changing `$?`. Close it with `esac`.
  static std::string after_arithmetic(const std::string& expression) {
    return fmt::format("case $(({})) in (*) ", expression);
  }

  static std::string enter(std::size_t site, std::uint64_t marked_stages) {
    return after_arithmetic(
        fmt::format("__tspec_site={},__tspec_marked={},__tspec_enter", site, marked_stages));
  }

  // `test && break` is how an `if` is commonly spelt. Gives the word, or nothing.
  static std::string_view jump_in(const Pipeline& pipeline, Context context) {
    const Command& last = pipeline.stages.back();
    if (pipeline.stages.size() > 1) return {};
    if (last.kind == Kind::Group) return jump_in(last.bodies[0].back().pipelines.back(), context);
    const bool jumps =
        (context.in_loop && is_among(last.name(), {"break", "continue"})) ||
        ((context.in_function || context.in_sourced_file) && last.name() == "return");
    return jumps ? last.name() : "";
  }

  void words() {
    for (const Substitution& each : script_.substitutions) substitution(each);
    for (const Range& name : script_.parameters) parameter(name);
  }

  void list(const List& statements, Context context) {
    for (const Statement& each : statements) statement(each, context);
  }

  void statement(const Statement& statement, Context context) {
    const Pipeline& first = statement.pipelines[0];
    const bool is_coprocess = statement.operators.empty() && first.stages.size() == 1 &&
                              first.stages[0].kind == Kind::Coprocess;
    if (!statement.ampersand && !is_coprocess) {
      and_or(statement, context);
      return;
    }
    rewriter_.starts_jobs_ = rewriter_.runs_commands_side_by_side = true;
    context.in_job = true;
    const std::size_t site = add_site({first.begin, statement.pipelines.back().end()});
    insert(first.begin, after_arithmetic("++__tspec_in_job,__tspec_enter"));
    const bool is_plain = statement.operators.empty() && first.negations.empty();
    std::size_t markers = 0;
    if (is_plain) {
      // Anything around it would take its place as `$!`.
      markers = job_stages(first, site, context);
    } else {
      insert(first.begin, "{ ");
      and_or(statement, context);
      insert(statement.pipelines.back().end(), "; }");
    }
    const std::string note =
        fmt::format(" __tspec_started {} {:d} {};; esac", site, first.stages.size() > 1, markers);
    statement.ampersand ? insert(statement.ampersand->end, note + ";")
                        : insert(first.end(), ";" + note);
  }

  // Gives the number of markers that show that the job's files were opened.
  std::size_t job_stages(const Pipeline& job, std::size_t site, Context context) {
    rewriter_.creates_markers |= job.stages.size() > 1;
    std::size_t markers = 0;
    for (const Command& stage : job.stages) {
      const bool is_earlier = &stage != &job.stages.back();
      const bool is_simple = stage.kind == Kind::Simple;
      // Without a redirection of its own, a job would read /dev/null.
      if (is_earlier)
        insert(stage.range.begin,
               is_simple ? "{ __tspec_begin_stage; <&0 " : "{ __tspec_begin_stage; { ");
      children(stage, context);
      if (stage.has_fallible_redirection && markers < kMostMarkedStages &&
          mark(stage, fmt::format("__tspec_run+{}", markers + 1), context))
        ++markers;
      if (is_earlier)
        insert(stage.range.end,
               fmt::format("{} & __tspec_await_stage {}; }}", is_simple ? "" : "; } <&0", site));
    }
    return markers;
  }

  // An `&&` that no `||` follows becomes a sequence, so that its left side is no condition.
  void and_or(const Statement& statement, Context context) {
    const std::vector<Range>& operators = statement.operators;
    std::size_t conditions = operators.size();
    const std::string_view jump =
        conditions > 0 ? jump_in(statement.pipelines.back(), context) : "";
    // A loop that never got to its `break`, as when every retry has failed, passes that on.
    jumps_ += static_cast<std::size_t>(!jump.empty() && jump != "continue");
    if (jump.empty() && !context.is_condition) {
      while (conditions > 0 && operators[conditions - 1].in(text_) == "&&") --conditions;
    }
    for (std::size_t i = 0; i < statement.pipelines.size(); ++i) {
      Context own = context;
      own.is_condition |= i < conditions;
      if (i > conditions) replace(operators[i - 1], "; case $? in (0) ");
      const auto mark = marks_.extract(&statement.pipelines[i]);
      if (mark) insert(statement.pipelines[i].begin, after_arithmetic(mark.mapped()));
      pipeline(statement.pipelines[i], own);
      if (mark) insert(statement.pipelines[i].end(), ";; esac");
      if (i > conditions) {
        insert(statement.pipelines[i].end(), ";; (*) __tspec_return $?;; esac");
      }
    }
    if (jump == "continue" && !context.is_condition)
      insert(statement.pipelines.back().end(), "; case 0 in esac");
  }

  void pipeline(const Pipeline& pipeline, Context context) {
    const std::vector<Command>& stages = pipeline.stages;
    const bool negates = !context.is_condition && pipeline.negations.size() % 2 == 1;
    if (!context.is_condition) {
      for (const Range& negation : pipeline.negations) replace(negation, " ");
    }
    if (stages.size() == 1) {
      negates ? negated(stages[0], context) : command(stages[0], context);
      return;
    }
    const std::size_t opening = edits_.reserve(stages[0].range.begin);
    rewriter_.runs_commands_side_by_side = true;
    const std::size_t jumps = jumps_;
    std::uint64_t marked = 0;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      const Command& stage = stages[i];
      // As in plain bash, `!` is about the last stage; the others must still succeed.
      if (negates && i + 1 == stages.size()) {
        negated(stage, context);
        continue;
      }
      const std::size_t start = edits_.reserve(stage.range.begin);
      children(stage, context);
      if ((stage.has_fallible_redirection || stage.has_fallible_expansion) &&
          i < kMostMarkedStages && mark(stage, fmt::format("__tspec_run+{}", i), context))
        marked |= std::uint64_t{1} << i;
      const bool may_have_jobs = rewriter_.starts_jobs_ && stage.kind > Kind::Subshell;
      // In a group, a stage reports its failure at once, and not only when the pipeline ends.
      if (!may_have_jobs && (!rewriter_.will_be_stopped || stage.kind != Kind::Simple)) continue;
      edits_.text_of(start) = "{ ";
      insert(stage.range.end, may_have_jobs ? "; __tspec_leave_subshell; }" : "; }");
    }
    const bool is_search = context.decides_branch && stages.back().name() == "grep";
    enclose(opening, stages, marked, is_search ? "__tspec_search" : "__tspec_check");
    // Such a loop can fail though none of its commands has.
    for (Site::Stage& stage : rewriter_.sites.back().stages) stage.is_compound &= jumps_ == jumps;
  }

  void negated(const Command& command, Context context) {
    const std::size_t opening = edits_.reserve(command.range.begin);
    Context inner = context;
    inner.is_condition = true;
    children(command, inner);
    const bool is_marked =
        command.has_fallible_redirection && mark(command, "__tspec_marker", context);
    // In a condition, bash would not run the trap in the command's substitutions either.
    const bool is_counted = command.kind <= Kind::Test && has_substitution(command.range) &&
                            !is_among(command.name(), {"break", "continue", "return", "eval"});
    if (!is_counted) insert(command.range.end, " && ((1))");
    // These exit with 2 when they could not tell, as for a missing file.
    const bool has_error_status = is_among(command.name(), {"grep", "diff", "cmp", "test", "["});
    enclose(opening, {&command, 1}, is_marked,
            fmt::format("__tspec_negate {:d} {:d}", is_counted, has_error_status));
    if (!is_counted) return;
    edits_.text_of(opening).insert(0, after_arithmetic("++__tspec_negating"));
    insert(command.range.end, ";; esac");
    counted_negations_.emplace(command.range.end, command.range.begin);
  }

  bool has_substitution(Range range) const {
    const auto next =
        std::ranges::lower_bound(script_.substitutions, range.begin, {},
                                 [](const Substitution& each) { return each.body.begin; });
    return next != script_.substitutions.end() && next->body.begin < range.end;
  }

  void command(const Command& command, Context context) {
    const std::size_t opening = edits_.reserve(command.range.begin);
    const std::size_t jumps = jumps_;
    children(command, context);
    const bool loop_may_fail = command.kind == Kind::Loop && jumps_ != jumps;
    if (command.name() == "exec" && command.words.size() > 1) {
      // It comes back only if it has failed to start, which the missing marker then shows.
      edits_.text_of(opening) = enter(add_site(command.range), 1) + "__tspec_exec; ";
      insert(command.range.end, ";; esac");
      return;
    }
    const bool is_computed =
        !context.is_condition && !quoted_commands(command, context) && command.name() == "eval";
    if (is_computed) {
      const std::string_view last = command.words.back();
      insert(last.data() + last.size() - text_.data(), R"( $'\n__tspec_end_of_eval && :')");
    }
    const bool is_marked =
        command.has_fallible_redirection && mark(command, "__tspec_marker", context);
    if (is_computed) {
      enclose(opening, {&command, 1}, is_marked, "__tspec_evaluated");
      edits_.text_of(opening).insert(0, after_arithmetic("++__tspec_evaluating"));
      insert(command.range.end, ";; esac");
      rewriter_.loads_code = true;
    } else if (is_among(command.name(), {"trap", "set", "shopt", "eval", ".", "source"})) {
      enclose(opening, {&command, 1}, is_marked, "__tspec_restore");
    } else if (is_marked || loop_may_fail || command.kind == Kind::Subshell) {
      enclose(opening, {&command, 1}, is_marked, "__tspec_check");
    }
  }

  // Those that `eval` or `trap` is given as they stand. False if there are none.
  bool quoted_commands(const Command& command, Context context) {
    const std::vector<std::string_view>& arguments = command.words;
    const bool is_trap = command.name() == "trap" && arguments.size() > 2;
    if (!is_trap && (command.name() != "eval" || arguments.size() != 2)) return false;
    const auto body = literal_text(arguments[1]);
    if (!body || body->starts_with('-')) return false;
    const auto begin = static_cast<std::size_t>(arguments[1].data() - text_.data());
    Pass inner(rewriter_, *body, {origin_.file, origin_.file_number, line_of(begin)});
    if (inner.script().statements.empty()) return false;
    inner.list(inner.script().statements, is_trap ? Context{} : context);
    inner.words();
    if (is_trap &&
        std::ranges::any_of(arguments, [](auto word) { return is_among(word, {"EXIT", "0"}); }))
      inner.append(inner.script().statements, "__tspec_trapped");
    replace({begin, begin + arguments[1].size()}, escaped(inner.result()));
    return true;
  }

  void children(const Command& command, Context context) {
    const std::size_t jumps = jumps_;
    rewriter_.loads_code |= is_among(command.name(), {".", "source"}) ||
                            (command.name() == "eval" && context.is_condition);
    if (command.kind == Kind::Function) {
      context = {.in_function = true};
      for (const List& body : command.bodies) mark_early_commands(body, true);
    }
    context.in_loop |= command.kind == Kind::Loop;
    const bool is_subshell = command.kind == Kind::Subshell || command.is_subshell_function;
    if (command.kind == Kind::Simple && command.words.empty())
      assignments_.emplace(command.range.end, command.range.begin);
    for (const List& body : command.bodies)
      is_subshell ? subshell_body(body, context) : list(body, context);
    if (command.kind == Kind::Loop) fail_after_last_try(command.bodies[0], context);
    context.is_condition = context.decides_branch = true;
    for (const List& condition : command.conditions) list(condition, context);
    if (command.kind != Kind::Function) return;
    jumps_ = jumps;
    keep_original_body(command);
  }

  // `prog && break; sleep 1` is a retry, and the sleep must not hide that the last one failed.
  void fail_after_last_try(const List& body, Context context) {
    const auto attempt = std::ranges::find_if(body, [&](const Statement& each) {
      return !each.ampersand && !each.operators.empty() &&
             each.operators.back().in(text_) == "&&" &&
             jump_in(each.pipelines.back(), context) == "break";
    });
    if (std::none_of(attempt, body.end(), [](const Statement& each) {
          return each.pipelines.back().stages[0].name() == "sleep";
        }))
      return;
    insert(attempt->pipelines.back().end(), "; __tspec_tried && :");
    append(body, R"(__tspec_return "${__tspec_try[0]}" && :)");
  }

  // For when the function is exported to another bash, which has not loaded strict.bash.
  void keep_original_body(const Command& function) {
    rewriter_.functions.emplace_back(function.function_name);
    if (!function.body_begin) return;
    const Range body{*function.body_begin, function.range.end};
    insert(body.begin, " { case ${__tspec+1} in (1) ");
    insert(body.end, fmt::format(";; (*) eval {};; esac; }}",
                                 replace_all(escaped(body.in(text_)), "\n", "\\n")));
  }

  // bash would exec a lone command, and nothing would be left to report its failure. In a job that
  // is wanted, since `$!` then names the program.
  void subshell_body(const List& body, Context context) {
    const bool is_lone = body.size() == 1 && !body[0].ampersand && !context.in_job;
    if (is_lone) insert(body[0].pipelines[0].begin, " { ");
    list(body, context);
    if (rewriter_.starts_jobs_ && !context.in_job) append(body, "__tspec_leave_subshell");
    if (is_lone) insert(body[0].pipelines.back().end(), "; }");
  }

  // A redirection that fails gives status 1, like a program that does. So a last one leaves a
  // marker, which shows that the command's words were expanded and its files opened.
  bool mark(const Command& command, const std::string& marker, Context context) {
    if (context.is_condition || command.kind >= Kind::Function) return false;
    rewriter_.creates_markers = true;
    insert(command.range.end, fmt::format(R"x( {0}>>"$__tspec$(({1}))" {0}>&-)x",
                                          rewriter_.marker_descriptor_, marker));
    return true;
  }

  void enclose(std::size_t opening, std::span<const Command> stages, std::uint64_t marked,
               std::string_view judge) {
    const std::size_t site = add_site(stages[0].range, stages);
    edits_.text_of(opening) = enter(site, marked);
    insert(stages.back().range.end, fmt::format("; {} {} \"$_\";; esac", judge, site));
  }

  // bash may discard a substitution's status, so its commands get a subshell that is watched.
  void substitution(const Substitution& found) {
    using enum Substitution::Kind;
    const bool has_backticks = found.kind == Backticks || found.kind == QuotedBackticks;
    std::string body(found.body.in(text_));
    if (has_backticks) body = without_backtick_escapes(body, found.kind == QuotedBackticks);
    const Origin origin{origin_.file, origin_.file_number, line_of(found.body.begin)};
    if (reads_file(body, origin)) body.insert(body.find('<'), "command -p cat ");
    Pass inner(rewriter_, body, origin);
    const List& statements = inner.script().statements;
    // A further subshell would have no jobs or traps to list.
    if (statements.empty() || (statements.size() == 1 && statements[0].operators.empty() &&
                               is_among(first_command(statements).name(), {"jobs", "trap"})))
      return;
    inner.mark_early_commands(statements, false);
    inner.subshell_body(statements, {.in_function = found.is_in_function});
    inner.words();
    std::string commands = inner.result();
    // bash 5.2 prints a substitution and reads it again, which loses a `;` after a here-document.
    if (has_backticks || inner.script().has_here_document)
      commands = "eval " + escaped(" " + commands);
    const std::size_t site = add_site(found.body);
    const auto lies_in = [&](const std::map<std::size_t, std::size_t>& commands) {
      const auto next = commands.lower_bound(found.body.end);
      return next != commands.end() && next->second < found.body.begin;
    };
    const bool is_negated = lies_in(counted_negations_);
    // In a condition the trap is off, and only an assignment passes the status on.
    const std::string_view check =
        lies_in(assignments_)
            ? ""
            : "; case $? in (12[67]|13[2-69]|159) __tspec_substitution_died;; esac";
    std::string watched = after_arithmetic(fmt::format(
                              "__tspec_top=BASHPID,__tspec_within={},__tspec_feeds={:d}{}{}", site,
                              found.kind == Process, is_negated ? ",--__tspec_negating" : "",
                              lies_in(assignments_) ? "" : ",__tspec_early[0]=1")) +
                          fmt::format("( {} ){};; esac", commands, check);
    // bash finds the end of `$((` or `${a:` by counting parentheses, and a `case` upsets the count.
    if (found.is_in_brackets) watched = "eval " + escaped(watched);
    if (has_backticks) {
      replace({found.body.begin - 1, found.body.end + 1}, "$(" + watched + ")");
    } else {
      replace(found.body, watched);
    }
  }

  static const Command& first_command(const List& statements) {
    return statements[0].pipelines[0].stages[0];
  }

  // $(<file)
  bool reads_file(std::string_view body, const Origin& origin) {
    if (!trim(body).starts_with('<') || trim(body).starts_with("<(")) return false;
    const Pass pass(rewriter_, body, origin);
    return pass.script().statements.size() == 1 &&
           first_command(pass.script().statements).words.empty();
  }

  void parameter(Range name) {
    // The call that follows each pipeline replaces bash's own.
    if (name.in(text_) == "PIPESTATUS" && contains(text_, "|")) replace(name, "__tspec_stages");
    // bash reads a rewritten copy of the file.
    if (name.in(text_) == "BASH_SOURCE" && origin_.file_number > 0)
      replace(name, fmt::format("__tspec_source{}", origin_.file_number));
  }

  Rewriter& rewriter_;
  std::string_view text_;
  Origin origin_;
  Script script_;
  std::vector<std::size_t> newlines_;
  Edits edits_;
  std::map<std::size_t, std::size_t> counted_negations_;  // from the end of each to its start
  std::map<std::size_t, std::size_t> assignments_;        // the same, of bare assignments
  std::map<const Pipeline*, std::string> marks_;          // arithmetic to evaluate before each
  std::size_t jumps_ = 0;  // how many `test && jump` there were so far
};

Rewriter::Rewriter(const std::vector<std::string_view>& texts)
    : marker_descriptor_(unused_descriptor(texts)) {}

std::string Rewriter::rewrite_command(std::string_view text) {
  Pass pass(*this, text, {});
  pass.mark_early_commands(pass.script().statements, false);
  pass.rewrite_lines({});
  if (starts_jobs_ || loads_code) pass.append(pass.script().statements, "__tspec_leave_jobs");
  return pass.result();
}

std::string Rewriter::rewrite_in_transcript(std::string_view text) {
  Pass pass(*this, text, {});
  for (const Statement& statement : pass.script().statements) {
    const Command& first = statement.pipelines[0].stages[0];
    const std::string_view definition = first.range.in(text);
    if (first.name() == "alias" && (contains(definition, "&&") || contains(definition, "! ")))
      throw std::runtime_error(
          "the strict rule cannot see `&&` or `!` in an alias; define a function");
  }
  pass.mark_early_commands(pass.script().statements, false);
  pass.rewrite_lines({});
  return pass.script().statements.empty() ? "" : pass.result();
}

std::string Rewriter::rewrite_sourced(std::string_view text, const std::string& path) {
  Pass pass(*this, text, {path, ++sourced_files_});
  pass.rewrite_lines({.in_sourced_file = true});
  return fmt::format("__tspec_source{}=({} \"$0\"); {}", sourced_files_, shell_quoted(path),
                     pass.result());
}

}  // namespace tspec::bash
