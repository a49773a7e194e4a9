// Rewrites lists, jobs, pipelines and commands.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/pass.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

using Kind = Command::Kind;

constexpr std::size_t kMostMarkedStages = 63;  // the bits of a shell integer

}  // namespace

void Rewriter::Pass::rewrite_lines(Context context) {
  for (const Statement& each : script_.statements) {
    if (each.starts_line && &each != script_.statements.data()) {
      insert(each.pipelines[0].begin,
             "case $? in (0) ;; (*) builtin enable exit; builtin exit 1;; esac; ");
    }
    const std::size_t jumps = jumps_;
    statement(each, context);
    if (jumps_ != jumps && !each.ampersand) insert(each.pipelines.back().end(), "; case 0 in esac");
  }
  words();
}

// `test && break` is how an `if` is commonly spelt. Gives the word, or nothing.
std::string_view Rewriter::Pass::jump_in(const Pipeline& pipeline, Context context) {
  const Command& last = pipeline.stages.back();
  if (pipeline.stages.size() > 1) return {};
  if (last.kind == Kind::Group) return jump_in(last.bodies[0].back().pipelines.back(), context);
  const bool jumps = (context.in_loop && is_among(last.name(), {"break", "continue"})) ||
                     ((context.in_function || context.in_sourced_file) && last.name() == "return");
  return jumps ? last.name() : "";
}

void Rewriter::Pass::list(const List& statements, Context context) {
  for (const Statement& each : statements) statement(each, context);
}

void Rewriter::Pass::statement(const Statement& statement, Context context) {
  const Pipeline& first = statement.pipelines[0];
  const bool is_coprocess = statement.operators.empty() && first.stages.size() == 1 &&
                            first.stages[0].kind == Kind::Coprocess;
  if (!statement.ampersand && !is_coprocess) {
    and_or(statement, context);
    return;
  }
  rewriter_.starts_jobs_ = rewriter_.runs_commands_side_by_side = true;
  const bool was_early = std::exchange(is_early_, false);
  context.in_job = true;
  context.must_succeed = false;
  context.must_start = MustStart::No;
  const std::size_t site = add_site({first.begin, statement.pipelines.back().end()});
  insert(first.begin,
         after_arithmetic("++__tspec_in_job,__tspec_job_run[__tspec_in_job]=__tspec_enter"));
  place(find_early_marks(statement), kOutermostFlag);
  rewriter_.creates_markers |= rewriter_.marks_early_commands;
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
  const std::string calls =
      is_plain && rewriter_.marks_early_commands ? calls_of_interpreters(first.stages) : "";
  const std::string note =
      fmt::format(R"( __tspec_started {} {:d} {} {} "$_";; esac)", site, first.stages.size() > 1,
                  markers, calls.empty() ? "" : calls + R"( "$@")");
  statement.ampersand ? insert(statement.ampersand->end, note + ";")
                      : insert(first.end(), ";" + note);
  is_early_ = was_early;
}

// Gives the number of markers that show that the job's files were opened.
std::size_t Rewriter::Pass::job_stages(const Pipeline& job, std::size_t site, Context context) {
  rewriter_.creates_markers |= job.stages.size() > 1;
  std::size_t markers = 0;
  for (const Command& stage : job.stages) {
    const bool is_earlier = &stage != &job.stages.back();
    const bool is_simple = stage.kind == Kind::Simple && stage.name() != "eval";
    // Without a redirection of its own, a job would read /dev/null.
    if (is_earlier)
      insert(stage.range.begin,
             is_simple ? "{ __tspec_begin_stage; <&0 " : "{ __tspec_begin_stage; { ");
    forked(stage, context);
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
void Rewriter::Pass::and_or(const Statement& statement, Context context) {
  const std::vector<Range>& operators = statement.operators;
  std::size_t conditions = operators.size();
  const std::string_view jump = conditions > 0 ? jump_in(statement.pipelines.back(), context) : "";
  // A loop that never got to its `break`, as when every retry has failed, passes that on.
  jumps_ += static_cast<std::size_t>(!jump.empty() && jump != "continue");
  if (jump.empty() && !context.is_condition) {
    while (conditions > 0 && operators[conditions - 1].in(text_) == "&&") --conditions;
  }
  for (std::size_t i = 0; i < statement.pipelines.size(); ++i) {
    Context own = context;
    own.is_condition |= i < conditions;
    own.must_start = must_start(statement, i, context);
    own.saves_status |= saves_status(statement, i);
    own.must_succeed = must_succeed(statement, i, context);
    if (i > conditions) replace(operators[i - 1], "; case $? in (0) ");
    const auto mark = marks_.extract(&statement.pipelines[i]);
    if (mark) {
      is_early_ = mark.mapped().second;
      insert(statement.pipelines[i].begin,
             after_arithmetic(fmt::format("{}={:d}", mark.mapped().first, is_early_)));
    }
    pipeline(statement.pipelines[i], own);
    if (mark) insert(statement.pipelines[i].end(), ";; esac");
    if (i > conditions) {
      insert(statement.pipelines[i].end(), R"(;; (*) __tspec_return "$?";; esac)");
    }
  }
  if (jump == "continue" && !context.is_condition)
    insert(statement.pipelines.back().end(), "; case 0 in esac");
}

void Rewriter::Pass::pipeline(const Pipeline& pipeline, Context context) {
  const std::vector<Command>& stages = pipeline.stages;
  const bool judges_negation = !context.is_condition || context.must_succeed;
  const bool negates = judges_negation && pipeline.negations.size() % 2 == 1;
  if (judges_negation) {
    for (const Range& negation : pipeline.negations) replace(negation, " ");
  }
  if (stages.size() == 1) {
    const std::size_t opening = edits_.reserve(stages[0].range.begin);
    negates ? negated(stages[0], context, false) : command(stages[0], context);
    if (!negates && context.must_succeed &&
        rewriter_.negating_functions_.contains(stages[0].name()))
      pass_on_assertion(stages[0], opening);
    return;
  }
  const std::size_t opening = edits_.reserve(stages[0].range.begin);
  rewriter_.runs_commands_side_by_side = true;
  const std::size_t jumps = jumps_;
  std::uint64_t marked = 0;
  std::vector<std::size_t> copies;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    // As in plain bash, `!` is about the last stage; the others must still succeed.
    if (negates && i + 1 == stages.size()) {
      negated(stages[i], context, rewriter_.reads_pipestatus_);
    } else if (stage(stages[i], i, context)) {
      marked |= std::uint64_t{1} << i;
    }
    if (copy_errors(stages, i, context)) copies.push_back(i + copies.size() + 1);
  }
  const bool is_search = context.decides_branch && stages.back().name() == "grep";
  const char* judge = is_search ? "__tspec_search" : "__tspec_check";
  if (negates && rewriter_.reads_pipestatus_) judge = "__tspec_check_negated_stage";
  if (negates && context.must_succeed) judge = "__tspec_check_assertion";
  if (negates || !enclose_to_check_start(opening, stages, marked, context))
    enclose(opening, stages, marked, judge,
            rewriter_.marks_early_commands ? calls_of_interpreters(stages) : "");
  if (!copies.empty()) {
    edits_.text_of(opening).insert(0, note_copies(copies, stages.size()));
    insert(stages.back().range.end, ";; esac");
  }
  // Such a loop can fail though none of its commands has.
  for (Site::Stage& each : rewriter_.sites.back().stages) each.is_compound &= jumps_ == jumps;
}

// Gives whether it leaves a marker.
bool Rewriter::Pass::stage(const Command& stage, std::size_t position, Context context) {
  const std::size_t start = edits_.reserve(stage.range.begin);
  forked(stage, context);
  const bool is_marked = (stage.has_fallible_redirection || stage.has_fallible_expansion) &&
                         position < kMostMarkedStages &&
                         mark(stage, fmt::format("__tspec_run+{}", position), context);
  const bool may_have_jobs = rewriter_.starts_jobs_ && stage.kind > Kind::Subshell;
  // In a group, a stage reports its failure at once, and not only when the pipeline ends.
  if (may_have_jobs || (rewriter_.will_be_stopped && stage.kind == Kind::Simple)) {
    edits_.text_of(start) = "{ ";
    insert(stage.range.end, may_have_jobs ? "; __tspec_leave_subshell; }" : "; }");
  }
  return is_marked;
}

// With `tells_parent`, its real status is left in a file for the PIPESTATUS of its pipeline.
void Rewriter::Pass::negated(const Command& command, Context context, bool tells_parent) {
  const std::size_t opening = edits_.reserve(command.range.begin);
  Context inner = context;
  inner.is_condition = true;
  inner.must_succeed = false;
  inner.must_start = MustStart::IfCallerDemands;
  children(command, inner);
  if (command.name() == "eval" && command.words.size() == 2 && contains(command.words[1], "2>"))
    quoted_commands(command, inner);
  keep_errors(command, inner);
  const bool is_marked =
      command.has_fallible_redirection && mark(command, "__tspec_marker", context);
  // In a condition, bash would not run the trap in the command's substitutions either.
  // A lone one that is assigned gives the status that is negated.
  const bool is_counted = command.kind <= Kind::Test && has_substitution(command.range) &&
                          !assigns_one_substitution(command) &&
                          !is_among(command.name(), {"break", "continue", "return", "eval"});
  if (!is_counted) insert(command.range.end, " && ((1))");
  rewriter_.creates_markers |= tells_parent;
  const bool jumps = is_among(command.name(), {"break", "continue", "return"});
  enclose(opening, {&command, 1}, is_marked,
          fmt::format("__tspec_negate {:d} {:d} {:d} {:d}", is_counted, says_no_with_one(command),
                      tells_parent, context.must_succeed),
          calls_of_interpreters({&command, 1}));
  if (jumps) return;
  edits_.text_of(opening).insert(
      0, after_arithmetic(is_counted ? "++__tspec_negations,++__tspec_negating"
                                     : "++__tspec_negations"));
  insert(command.range.end, ";; esac");
  if (is_counted) counted_negations_.emplace(command.range.end, command.range.begin);
}

void Rewriter::Pass::command(const Command& command, Context context) {
  const std::size_t opening = edits_.reserve(command.range.begin);
  const std::size_t jumps = jumps_;
  children(command, context);
  const bool loop_may_fail = command.kind == Kind::Loop && jumps_ != jumps;
  const std::string calls =
      rewriter_.marks_early_commands ? calls_of_interpreters({&command, 1}) : "";
  if (command.name() == "exec" && command.words.size() > 1) {
    if (rewriter_.expects_failure) keep_errors(command, context);
    // It comes back only if it has failed to start, which the missing marker then shows.
    edits_.text_of(opening) =
        enter(add_site(command.range), 1) +
        fmt::format(R"(__tspec_exec {} "$@"; )", calls.empty() ? "''" : calls);
    insert(command.range.end, ";; esac");
    return;
  }
  if (command.name() == "trap") mark_exit_trap(command);
  const bool is_computed =
      !context.is_condition && !quoted_commands(command, context) && command.name() == "eval";
  std::string arithmetic = "++__tspec_evaluating[${#BASH_LINENO[@]}]";
  if (is_computed) {
    const auto last = last_evals_.find(&command);
    const bool is_kept = last != last_evals_.end() && keep_code(command);
    if (last != last_evals_.end() && !is_kept) arithmetic += fmt::format(",{}=1", last->second);
    // A blank would spoil the last line of a here-document, and the lack of one a pattern.
    const std::string_view word = command.words.back();
    insert(range_of(word).end, fmt::format(R"({}$'\n__tspec_end_of_eval && :')",
                                           is_kept || word.ends_with('"') ? "" : " "));
  }
  const bool has_kept_errors = command.kind != Kind::Function && keep_errors(command, context);
  const bool is_marked =
      command.has_fallible_redirection && mark(command, "__tspec_marker", context);
  if (is_computed) {
    enclose(opening, {&command, 1}, is_marked, "__tspec_evaluated");
    edits_.text_of(opening).insert(0, after_arithmetic(arithmetic));
    insert(command.range.end, ";; esac");
    rewriter_.loads_code = true;
    return;
  }
  if (enclose_to_check_start(opening, {&command, 1}, is_marked, context)) return;
  if (is_among(command.name(), {"trap", "set", "shopt", "eval", ".", "source"})) {
    enclose(opening, {&command, 1}, is_marked, "__tspec_restore");
  } else {
    // A job's lone command must stay alone, so that `$!` names the program.
    const bool keeps_status = rewriter_.reads_pipestatus_ && command.kind <= Kind::Test &&
                              (!context.in_job || contains(text_, "PIPESTATUS"));
    const bool keeps_words = !calls.empty() && !context.in_job && has_substitution(command.range);
    if (is_marked || has_kept_errors || loop_may_fail || command.kind == Kind::Subshell ||
        keeps_status || keeps_words)
      enclose(opening, {&command, 1}, is_marked, "__tspec_check", calls);
  }
}

// bash forks for a stage anyway, so an `eval` can have a group of its own.
void Rewriter::Pass::forked(const Command& stage, Context context) {
  if (stage.name() != "eval") {
    children(stage, context);
    keep_errors(stage, context);
    return;
  }
  insert(stage.range.begin, "{ ");
  command(stage, context);
  insert(stage.range.end, "; }");
}

void Rewriter::Pass::children(const Command& command, Context context) {
  const std::size_t jumps = jumps_;
  rewriter_.loads_code |= is_among(command.name(), {".", "source"}) ||
                          (command.name() == "eval" && context.is_condition);
  if (command.name() == "alias" && rewriter_.expands_aliases) note_alias(command);
  const bool was_early = is_early_;
  if (command.kind == Kind::Function) {
    context = {.in_function = true, .must_start = MustStart::IfCallerDemands};
    for (const List& body : command.bodies) mark_early_commands(body, kFunctionFlag);
  }
  context.in_loop |= command.kind == Kind::Loop;
  const bool is_subshell = command.kind == Kind::Subshell || command.is_subshell_function;
  if (command.kind == Kind::Simple && command.words.empty()) {
    assignments_.emplace(command.range.end, command.range.begin);
    assignment_keeping_.emplace(command.range.end, keeping_in(context));
  }
  for (const List& body : command.bodies)
    is_subshell ? subshell_body(body, context) : list(body, context);
  if (command.kind == Kind::Loop) fail_after_last_try(command.bodies[0], context);
  const Context of_body = context;
  context.is_condition = context.decides_branch = true;
  context.saves_status = context.must_succeed = false;
  context.must_start = MustStart::No;
  for (const List& condition : command.conditions) list(condition, context);
  if (command.kind != Kind::Function) return;
  jumps_ = jumps;
  is_early_ = false;
  keep_errors(command, of_body);
  if (may_negate(command, of_body)) rewriter_.negating_functions_.emplace(command.function_name);
  is_early_ = was_early;
  keep_original_body(command);
  note_ending(command);
}

// For the commands that use the function as a handler.
void Rewriter::Pass::note_ending(const Command& function) {
  // As in `f() [[ -n $1 ]]`, or with a `case` whose first branch is empty.
  if (function.bodies.empty() || function.bodies[0].empty()) return;
  const Statement& last = function.bodies[0].back();
  // A bare `return` or one with a variable only passes a status on.
  const std::vector<std::string_view>& words = last.pipelines[0].stages[0].words;
  if (last.operators.empty() && always_fails(last.pipelines[0]) &&
      (words.empty() || words[0] != "return" || (words.size() > 1 && !contains(words[1], "$"))))
    rewriter_.failing_functions_.emplace(function.function_name);
  if (last.operators.empty() && !function.is_subshell_function &&
      failing_jump(last.pipelines[0]) == "exit")
    rewriter_.exiting_functions_.emplace(function.function_name);
}

// `prog && break; sleep 1` is a retry, and the sleep must not hide that the last one failed.
void Rewriter::Pass::fail_after_last_try(const List& body, Context context) {
  const auto attempt = std::ranges::find_if(body, [&](const Statement& each) {
    return !each.ampersand && !each.operators.empty() && each.operators.back().in(text_) == "&&" &&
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
void Rewriter::Pass::keep_original_body(const Command& function) {
  rewriter_.functions.emplace_back(function.function_name);
  if (!function.body_begin) return;
  const Range body{*function.body_begin, function.range.end};
  insert(body.begin, " { case ${__tspec+1} in (1) ");
  insert(body.end, fmt::format(";; (*) eval {};; esac; }}",
                               replace_all(escaped(body.in(text_)), "\n", "\\n")));
}

// bash would exec a lone command, and nothing would be left to report its failure. In a job that
// is wanted, since `$!` then names the program.
void Rewriter::Pass::subshell_body(const List& body, Context context) {
  const bool is_lone = body.size() == 1 && !body[0].ampersand && !context.in_job;
  if (is_lone) insert(body[0].pipelines[0].begin, " { ");
  list(body, context);
  if (rewriter_.starts_jobs_ && !context.in_job) append(body, "__tspec_leave_subshell");
  if (is_lone) insert(body[0].pipelines.back().end(), "; }");
}

}  // namespace tspec::bash
