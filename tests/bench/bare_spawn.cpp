// The floor for any runner: starts `bash -c 'PROGRAM N'` COUNT times, JOBS at once, with no check.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <string>

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const int count = std::stoi(argv[1]);
  const int jobs = std::stoi(argv[2]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  std::string shell = "/bin/bash";
  std::string option = "-c";
  for (int i = 0; i < count; ++i) {
    if (i >= jobs) wait(nullptr);
    std::string script = argv[3] + (" " + std::to_string(i));
    const std::array<char*, 4> arguments = {shell.data(), option.data(), script.data(), nullptr};
    if (posix_spawn(nullptr, shell.c_str(), &actions, nullptr, arguments.data(), environ) != 0)
      return 1;
  }
  while (wait(nullptr) > 0) continue;
}
