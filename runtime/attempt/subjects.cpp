// Calls of a SUBJECT. A crash, a hang or a malformed reply fails the attempt or its example, and
// the next call starts the subject anew.

#include <array>

#include "base/files.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/native.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/feedback/native_host.hpp"
#include "runtime/shell/missing_files.hpp"
#include "runtime/shell/reported_faults.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

const Note kHowToAllowFailure{"note",
                              "to allow that, let an expression read this call's exit_code"};

std::vector<Log> logs_of(Command& command) {
  std::vector<Log> logs;
  for (std::size_t i = 0; i < 2; ++i) {
    if (command.streams[i].size() > 0)
      logs.push_back(command.streams[i].log(i == 0 ? "subject's stdout" : "subject's stderr"));
  }
  return logs;
}

std::optional<std::string> missing_code_of(Command& command) {
  constexpr std::size_t kSearchedBytes = 4096;
  const std::string_view errors = command.streams[1].text();
  if (auto missing = bash::missing_script_in(errors, command.script)) return missing;
  return bash::failed_import_in(last_bytes(errors, kSearchedBytes));
}

class SubjectCall {
 public:
  SubjectCall(Execution& execution, const Step& subject)
      : execution_(execution), subject_(subject), processes_(execution.processes()) {}

  Slot run(std::string input) {
    ShellInvocation call = invocation();
    std::string request = join({call.script, join(call.launch.environment, "\n"), input}, "\n");
    Command& command = processes_.start(
        std::move(call),
        {.output = IoOptions::Output::Split, .input = std::move(input), .keeps_all = true});
    await(command, [&] { return command.exit.has_value(); });
    processes_.wait_until(
        [&] { return !command.is_output_open() || is_over_limit(command); },
        {.deadline = Clock::now() + Supervisor::kLinger, .yields_to_cancel = false});
    if (is_over_limit(command) || command.is_output_open()) {
      give_up(command, "subject-reply",
              is_over_limit(command) ? "printed too much"
                                     : "left a process behind that holds its output");
    }
    command.apply_strict_rule();
    if (const auto& failure = command.exit->failure; failure && !failure->cause.empty())
      give_up(command, "shell-error", command.exit->describe(), {{"cause", failure->cause}});
    if (!command.exit->is_orderly()) give_up(command, "subject-crash", command.exit->describe());
    // Otherwise the empty output of a failure would satisfy `"x" not in ...`.
    const bool has_failed = command.exit->code != 0;
    if (const auto missing = has_failed ? missing_code_of(command) : std::nullopt)
      give_up(command, "shell-error", command.exit->describe(), {{"cause", *missing}});
    if (has_failed && !may_read_exit_code())
      give_up(command, "subject-crash", command.exit->describe(), {kHowToAllowFailure});
    std::vector<Log> logs = has_failed ? logs_of(command) : std::vector<Log>{};
    const std::array<std::string, 2> streams = {command.streams[0].take_all(),
                                                command.streams[1].take_all()};
    Arena& arena = execution_.attempt.arena;
    const Slot result = arena.list(std::array<Slot, 4>{
        arena.string(command.interleave(streams[0], streams[1])), arena.string(streams[0]),
        arena.string(streams[1]), command.exit->code});
    if (has_failed) {
      execution_.commands.failed_calls.push_back(
          {&subject_, std::move(request), result, *command.exit, std::move(logs)});
    }
    return result;
  }

  // One line to the long-lived process, and one line back.
  std::string exchange(const std::string& request) {
    Command& server = this->server();
    Capture& replies = server.streams[0];
    if (replies.size() > 0)
      give_up(server, "subject-reply", "printed more than one line for a call");
    replies.keep_all();
    server.write(request + "\n");
    std::size_t seen = 0;
    const auto has_line = [&] {
      return contains(replies.text().substr(std::exchange(seen, replies.size())), "\n");
    };
    await(server, [&] { return has_line() || server.exit || !replies.is_open(); });
    if (!contains(replies.text(), "\n")) {
      await(server, [&] { return server.exit.has_value(); });
      processes_.drain(server);
    }
    const std::size_t end = replies.text().find('\n');
    if (end == std::string_view::npos)
      give_up(server, "subject-crash", server.exit->describe() + " before it replied");
    if (end + 1 < replies.size())
      give_up(server, "subject-reply", "printed more than one line for a call");
    std::string reply = replies.take_all();
    reply.pop_back();
    return reply;
  }

  [[noreturn]] void reject_reply(const std::string& reply, const std::string& why) {
    give_up(*execution_.attempt.subjects.at(&subject_), "subject-reply", "gave a malformed reply",
            {{"reply", in_quotes(reply)}, {"cause", why}});
  }

  [[noreturn]] void refuse_to_load(std::string_view why) {
    execution_.fail(Status::Error, {std::string(kUnloadable), subject_.span,
                                    "cannot load the subject: " + std::string(why)});
    throw AlreadyReported();
  }

 private:
  bool may_read_exit_code() const {
    return needs_of_steps(all_steps(*execution_.test().procedure)) & kReadsSubjectCode;
  }

  // It has the settings of its own block alone, because tests of any suite share that block.
  ShellInvocation invocation() {
    const op::CommandSubject& subject = *as<op::CommandSubject>(subject_);
    const CommandSettings settings(subject.settings);
    ShellInvocation made = settings.invocation(subject.command, execution_);
    const std::string& root = execution_.worker().world.root;
    made.launch.folder =
        settings.cwd ? path_from(root, execution_.expand_home(execution_.text(settings.cwd->path)))
                     : root;
    made.launch.environment = execution_.environment_for(settings);
    made.launch.umask = kTestUmask;
    settings.check_bin(made, execution_);
    return made;
  }

  ShellInvocation host_invocation(const NativeSubjectStep& subject) {
    ShellInvocation made = execution_.native_invocation();
    const std::string library = library_of(execution_, subject);
    made.launch.program = kOwnProgram;
    made.launch.arguments = feedback::host_arguments(library, subject.function, subject.signature);
    try {
      feedback::prepare_for_sanitizers(library, made.launch.environment);
    } catch (const std::runtime_error& error) {
      refuse_to_load(error.what());
    }
    return made;
  }

  Command& server() {
    if (const auto known = execution_.attempt.subjects.find(&subject_);
        known != execution_.attempt.subjects.end()) {
      if (!known->second->exit) return *known->second;
      const Exit& exit = *known->second->exit;
      if (exit.code != 0)
        give_up(*known->second, "subject-crash", exit.describe() + " after its last reply");
      retire(*known->second);
    }
    // It outlives the example, so {{TMP}} is the property's own folder for it.
    ExampleState* const example = std::exchange(execution_.example, nullptr);
    execution_.evaluator().forget(kStarted);
    ShellInvocation made;
    try {
      const auto* native = as<NativeSubjectStep>(subject_);
      made = native ? host_invocation(*native) : invocation();
    } catch (...) {
      execution_.example = example;
      throw;
    }
    execution_.example = example;
    execution_.evaluator().forget(kStarted);
    Command& started = processes_.start(
        std::move(made),
        {.output = IoOptions::Output::Split, .in_background = true, .keeps_stdin_open = true});
    started.is_resident = true;
    return *(execution_.attempt.subjects[&subject_] = &started);
  }

  bool is_over_limit(const Command& command) const {
    return command.streams[0].size() + (command.is_resident ? 0 : command.streams[1].size()) >
           execution_.settings().output_limit;
  }

  void await(Command& command, const std::function<bool()>& is_done) {
    const Waited waited = processes_.wait_until([&] { return is_done() || is_over_limit(command); },
                                                {.deadline = deadline_});
    if (waited == Waited::Cancelled) {
      retire(command);
      execution_.cancelled();
      throw AlreadyReported();
    }
    if (is_over_limit(command)) give_up(command, "subject-reply", "printed too much");
    if (waited == Waited::Done) return;
    std::vector<Note> notes;
    if (is<ServeSubjectStep>(&subject_))
      notes.push_back({"hint", "a SERVE subject must flush each line that it prints"});
    give_up(command, "timeout",
            "gave no answer within " + format_duration(execution_.settings().timeout),
            std::move(notes));
  }

  void retire(Command& command) {
    processes_.stop({&command});
    command.is_resident = false;
    execution_.attempt.subjects.erase(&subject_);
  }

  [[noreturn]] void give_up(Command& command, std::string kind, const std::string& what,
                            std::vector<Note> notes = {}) {
    retire(command);
    processes_.drain(command);
    std::ranges::move(logs_of(command), std::back_inserter(execution_.result.logs));
    const bool never_ran = kind == "shell-error" || (command.exit && !command.exit->is_orderly() &&
                                                     command.exit->fatal_signal() == 0);
    const Status status = kind == "timeout" ? Status::Timeout
                          : never_ran       ? Status::Error
                                            : Status::Fail;
    execution_.fail(status,
                    {std::move(kind), subject_.span, "the subject " + what, std::move(notes)});
    throw AlreadyReported();
  }

  Execution& execution_;
  const Step& subject_;
  Supervisor& processes_;
  Clock::time_point deadline_ = Clock::now() + execution_.settings().timeout;
};

Slot call_server(Execution& execution, const Step& subject, Slot arguments, const Type& types) {
  Evaluator& evaluator = execution.evaluator();
  const auto items = mapped(types.fields, [&, at = 0](const Type::Field& field) mutable {
    return dump_json(value_to_json(evaluator, as_list(arguments)[at++], *field.type));
  });
  SubjectCall call(execution, subject);
  const std::string reply = call.exchange("[" + join(items, ",") + "]");
  try {
    return parse_json(execution.attempt.arena, reply);
  } catch (const EvaluationError& error) {
    call.reject_reply(reply, error.what());
  }
}

Slot call_library(Execution& execution, const NativeSubjectStep& subject, Slot arguments) {
  SubjectCall call(execution, subject);
  const std::string reply = call.exchange(request_for(subject, arguments));
  if (reply.starts_with(feedback::kCannotLoad)) call.refuse_to_load(reply.substr(1));
  return value_of_reply(execution.attempt.arena, subject, reply);
}

Slot call_command(Execution& execution, const RunSubjectStep& subject, Slot arguments,
                  const Type& types) {
  Evaluator& evaluator = execution.evaluator();
  std::string input;
  if (types.fields.size() > subject.parameters) {
    const Slot value = as_list(arguments).back();
    const Type& type = *types.fields.back().type;
    const bool is_compound =
        type.item || type.entry || type.is(Type::Kind::Record) || type.is(Type::Kind::Json);
    input = is_compound ? dump_json(value_to_json(evaluator, value, type))
                        : show(evaluator, value, type);
  }
  evaluator.subject_arguments = as_list(arguments);
  if (subject.parameters > 0) evaluator.forget(kServicesUp);
  return SubjectCall(execution, subject).run(std::move(input));
}

// At the end of its input a server may still crash, or report a leak.
void judge_end(Execution& execution, const Step& declared, Command& subject) {
  execution.processes().settle(subject);
  const bool has_failed = subject.exit && subject.exit->code != 0;
  subject.input_pipe.close();
  subject.pending_input.clear();
  execution.processes().wait_until([&] { return subject.exit.has_value(); },
                                   {.deadline = Clock::now() + Supervisor::kLinger});
  if (!has_failed && !(subject.exit && subject.exit->has_faulted())) return;
  execution.fail(Status::Fail,
                 {"subject-crash", declared.span,
                  "the subject " + subject.exit->describe() + " after its last reply"});
}

// A compiled program writes its coverage only if it exits by itself.
void let_exit(Supervisor& processes, const Step& declared, Command& subject) {
  static std::set<const Step*> ignoring_end_of_input;
  if (ignoring_end_of_input.contains(&declared)) return;
  subject.input_pipe.close();
  subject.pending_input.clear();
  processes.wait_until([&] { return subject.exit.has_value(); },
                       {.deadline = Clock::now() + std::chrono::seconds(3)});
  if (!subject.exit) ignoring_end_of_input.insert(&declared);
}

}  // namespace

Slot Execution::call(const Step& subject, Slot arguments, const Type& types,
                     const Type& /*returned*/) {
  const auto* native = as<NativeSubjectStep>(subject);
  if (attempt.calls_in_place) return call_native(*this, *native, arguments);
  const auto* command = as<RunSubjectStep>(subject);
  const auto start = Clock::now();
  const Slot value = native    ? call_library(*this, *native, arguments)
                     : command ? call_command(*this, *command, arguments, types)
                               : call_server(*this, subject, arguments, types);
  evaluator().allow_more_time(Clock::now() - start);
  return value;
}

void Execution::note_exit_code_read(Slot record) {
  for (FailedCall& call : commands.failed_calls) call.is_code_read |= call.result == record;
}

namespace steps {

// So that `f(x).exit_code == 1 and f(x).stdout == ""` holds, equal calls count as one.
void judge_failed_calls(Execution& execution) {
  std::vector<FailedCall> calls = std::exchange(execution.commands.failed_calls, {});
  std::set<std::tuple<const Step*, std::string_view, int>> allowed;
  for (const FailedCall& call : calls) {
    if (call.is_code_read) allowed.emplace(call.subject, call.request, call.exit.code);
  }
  for (FailedCall& call : calls) {
    if (!execution.is_passing() || allowed.contains({call.subject, call.request, call.exit.code}))
      continue;
    std::ranges::move(call.logs, std::back_inserter(execution.result.logs));
    execution.fail(Status::Fail, {"subject-crash",
                                  call.subject->span,
                                  "the subject " + call.exit.describe(),
                                  {kHowToAllowFailure}});
  }
}

void discard_subjects(Attempt& attempt) {
  std::vector<const Command*> running;
  for (const auto& [declared, subject] : std::exchange(attempt.subjects, {})) {
    if (attempt.worker.options.instrumentation) let_exit(*attempt.processes, *declared, *subject);
    subject->is_resident = false;
    running.push_back(subject);
  }
  if (!running.empty()) attempt.processes->stop(running);
}

bool stop_subjects(Execution& execution, const StopSubjectsStep& /*step*/) {
  for (const auto& [declared, subject] : execution.attempt.subjects)
    judge_end(execution, *declared, *subject);
  discard_subjects(execution.attempt);
  return true;
}

}  // namespace steps
}  // namespace tspec
