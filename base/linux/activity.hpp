// Finds out from /proc whether a program is waiting for input, as a person would see it.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "base/descriptor.hpp"

namespace tspec {

struct Activity {
  bool is_at_rest = true;  // no thread of it or its descendants wants the processor
  // One is blocked on that input. Also true for a resting process that may not be examined.
  bool awaits_input = false;
  bool checks_input = false;  // the same, but only for a moment
  bool may_go_on = false;     // one waits for something besides that input or a child's end
};

class ActivityProbe {
 public:
  // `input` is what /proc shows for a descriptor of it: "/dev/pts/3" or "pipe:[17]".
  ActivityProbe(pid_t process, std::string input) : root_(process), input_(std::move(input)) {}

  Activity look();

 private:
  void add_process(pid_t process);
  void add_thread(pid_t process, const std::string& thread);
  bool is_input(const std::string& thread, int fd);
  // `use` gets a descriptor of the file, and says whether it has worked.
  bool with_file(const std::string& path, const auto& use);
  std::optional<std::string> contents(const std::string& path);

  pid_t root_;
  std::string input_;
  Activity activity_;
  std::size_t threads_ = 0;
  std::map<std::string, Descriptor> files_;  // to open them takes longer than to read them
};

// What /proc shows for one of this process's descriptors.
std::string name_of_descriptor(int fd);

}  // namespace tspec
