#include "tools/mutation/copies/scratch.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "base/files.hpp"
#include "base/linux/spawn.hpp"
#include "base/log.hpp"
#include "runtime/scheduling/interrupts.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

const Logger logger("runtime.mutation");

constexpr const char* kPrefix = "tspec-mutate-";
// Made once the folder is locked, so one that has it and is not locked has been abandoned.
constexpr const char* kMark = "/.tspec-copies";

std::string place_outside(const std::string& root) {
  for (const char* candidate :
       {static_cast<const char*>(std::getenv("TMPDIR")), "/tmp", "/var/tmp"}) {
    std::error_code absent;
    const std::string folder = fs::canonical(candidate ? candidate : "", absent);
    if (!absent && !is_under(folder, root)) return folder;
  }
  throw std::runtime_error("the copies need a place outside " + root + "; set TMPDIR to one");
}

Descriptor open_folder(const std::string& path) {
  return Descriptor(open(path.c_str(), O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void remove_abandoned(const std::string& place) try {
  for (const std::string& name : find_glob(place, std::string(kPrefix) + "??????")) {
    const std::string path = place + "/" + name;
    const Descriptor folder = open_folder(path);
    struct stat status{};
    if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() && look_at(path + kMark) &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0)
      remove_tree(path);
  }
} catch (const std::system_error& error) {
  logger.info("{}", error.what());
}

}  // namespace

Scratch::Scratch(const std::string& root) {
  const std::string place = place_outside(root);
  remove_abandoned(place);
  path_ = make_unique_folder(place + "/" + kPrefix);
  const Descriptor lock = open_folder(path_);
  checked(flock(lock.get(), LOCK_EX), "cannot lock " + path_);
  Pipe pipe = make_pipe();
  // It has a session of its own, so a SIGKILL to tspec's group does not reach it.
  janitor_ = spawn({.folder = "/", .input = pipe.read.get(), .output = lock.get(), .body = [&] {
                      ignore_interrupts();
                      char nothing = 0;
                      TEMP_FAILURE_RETRY(read(STDIN_FILENO, &nothing, 1));
                      remove_tree(path_);
                    }});
  in_use_ = std::move(pipe.write);
  create_file(path_ + kMark, "", 0600);
}

Scratch::~Scratch() {
  in_use_.close();
  while (interrupt_count() < 2 && waitpid(janitor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace tspec::mutation
