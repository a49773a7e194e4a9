#include "base/linux/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/linux/system.hpp"
#include "base/linux/terminal_session.hpp"
#include "base/log.hpp"
#include "base/variables.hpp"

namespace tspec {
namespace {

const Logger spawn_logger("runtime.process");

class SpawnSettings {
 public:
  explicit SpawnSettings(const Launch& launch) {
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // sigfillset omits the C library's own two signals, which the child would then ignore.
    std::memset(&signals, 0xff, sizeof signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (launch.shares_session ? 0 : POSIX_SPAWN_SETSID));

    const bool is_metered = launch.meter_report >= 0;
    const std::array streams = {launch.input, launch.output, launch.error};
    for (int fd = 0; fd < 3; ++fd) {
      if (streams[fd] < 0) {
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
      } else {
        posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
      }
    }
    if (is_metered) posix_spawn_file_actions_adddup2(&actions, launch.meter_report, kMeterReport);
    posix_spawn_file_actions_addclosefrom_np(&actions, is_metered ? kMeterReport + 1 : 3);
    posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  }
  SpawnSettings(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }

  posix_spawnattr_t attributes{};
  posix_spawn_file_actions_t actions{};
};

int spawn_with_streams(pid_t& pid, const char* program, const Launch& launch,
                       char* const* arguments, char* const* environment) {
  const SpawnSettings settings(launch);
  return posix_spawnp(&pid, program, &settings.actions, &settings.attributes, arguments,
                      environment);
}

[[noreturn]] void run_body(const Launch& launch) try {
  setsid();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) std::signal(signal, SIG_DFL);
  unblock_all_signals();
  const std::array streams = {launch.input, launch.output, launch.error};
  for (int fd = 0; fd < 3; ++fd)
    dup2(streams[fd] < 0 ? open("/dev/null", O_RDWR) : streams[fd], fd);
  close_descriptors(3);
  checked(chdir(launch.folder.c_str()), "cannot enter the folder");
  if (launch.umask) umask(*launch.umask);
  std::vector<char*> variables = pointers_to(launch.environment);
  switch_environment(variables.data());
  launch.body();
  _exit(0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  _exit(1);
}

}  // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 3);
  for (const std::string& text : strings) {
    if (text.find('\0') != std::string::npos) {
      throw std::system_error(std::make_error_code(std::errc::invalid_argument),
                              "a command and its environment cannot hold a NUL byte");
    }
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Launch& launch) {
  if (launch.body) {
    const pid_t pid = checked(fork(), "cannot start a process");
    if (pid == 0) run_body(launch);
    return pid;
  }
  std::vector<char*> arguments = pointers_to(launch.arguments);
  const std::string& name = launch.program.empty() ? launch.arguments[0] : launch.program;
  const char* program = name.c_str();
  if (launch.meter_report >= 0) {
    arguments.insert(arguments.begin(),
                     {const_cast<char*>(meter_name()), const_cast<char*>(program)});
    program = kOwnProgram;
  }
  std::optional<ScopedUmask> mask;
  if (launch.umask) mask.emplace(*launch.umask);
  pid_t pid = 0;
  const auto start = launch.terminal.empty() ? spawn_with_streams : spawn_on_terminal;
  const int error =
      start(pid, program, launch, arguments.data(), pointers_to(launch.environment).data());
  if (error != 0) {
    const bool has_folder = access((launch.folder + "/").c_str(), X_OK) == 0;
    throw std::system_error(
        error, std::generic_category(),
        has_folder ? "cannot start " + name : "cannot enter the folder " + launch.folder);
  }
  spawn_logger.debug("started {} in {}: {}", pid, launch.folder, launch.arguments.back());
  return pid;
}

}  // namespace tspec
