// Runs parts of one property's search at once, each in a fork of the worker.
#include <sys/wait.h>
#include <unistd.h>

#include "base/linux/memory.hpp"
#include "runtime/attempt/examples.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/policy/traits.hpp"

namespace tspec {

// Examples have their own folders, but would meet at a service, a port or any other place.
bool AttemptExamples::may_run_side_by_side() const {
  const std::vector<const Step*> steps = all_steps(*attempt_.test.procedure);
  const auto has_place = [](const Step* subject) {
    const auto* command = as<op::CommandSubject>(*subject);
    return command && find_step<CwdStep>(command->settings);
  };
  return attempt_.worker.options.spare_jobs && !attempt_.test.traits->is_exclusive() &&
         std::ranges::none_of(steps, is<NeedStep, BeforeStep, CwdStep, MockStep>) &&
         std::ranges::none_of(search_.subjects, has_place);
}

std::size_t AttemptExamples::usable_jobs() const {
  return attempt_.has_port() ? 1 : 1 + attempt_.worker.options.spare_jobs->load();
}

bool AttemptExamples::run_part(Progress& part, const std::function<void(Progress&)>& loop) {
  adopt_orphans();
  // The commands so far are the worker's, and their handles must not be closed from here.
  [[maybe_unused]] const Supervisor* abandoned = attempt_.processes.release();
  bash::ShellFolder shells(attempt_.worker.folders.shells.path() + "-" + std::to_string(getpid()));
  attempt_.processes = std::make_unique<Supervisor>(attempt_.worker.signals, shells);
  attempt_.subjects.clear();
  older_commands_ = 0;
  const bool has_ended_well = run_many(part, loop);
  end_example();
  Execution ending(attempt_, kEnding);
  steps::stop_subjects(ending, {});
  steps::check_lifecycle(ending, {});
  shells.remove();
  return has_ended_well && ending.is_passing();
}

void AttemptExamples::run_side_by_side(std::vector<Progress>& parts,
                                       const std::function<void(Progress&)>& loop) {
  struct Shared {
    Progress progress;
    bool has_ended_well;
  };
  const SharedMemory<Shared> memory(parts.size());
  end_example();
  std::vector<pid_t> forks;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    memory[i].progress = parts[i];
    const pid_t pid = fork();
    if (pid > 0) forks.push_back(pid);
    if (pid < 0) memory[i].has_ended_well = true;
    if (pid != 0) continue;
    try {
      memory[i].has_ended_well = run_part(memory[i].progress, loop);
    } catch (const std::exception&) {
      _exit(0);
    }
    _exit(0);
  }
  const auto is_gone = [](pid_t pid) { return waitpid(pid, nullptr, WNOHANG) != 0; };
  attempt_.processes->wait_until([&] { return std::ranges::all_of(forks, is_gone); },
                                 {.yields_to_cancel = false, .sends_heartbeats = false});
  // A part that has ended badly is run again here, where what went wrong can be told of.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (memory[i].has_ended_well || memory[i].progress.has_stopped) {
      parts[i] = memory[i].progress;
    } else {
      has_part_ended_badly = true;
    }
  }
}

}  // namespace tspec
