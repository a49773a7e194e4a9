// Finds out from /proc whether a program is waiting for input, as a person would see it.
#pragma once

#include <sys/types.h>

#include <string>

namespace tspec {

struct Activity {
  bool is_at_rest = true;  // no thread of it or its descendants wants the processor
  // One is blocked on that input. Also true for a resting process that may not be examined.
  bool awaits_input = false;
};

// `input` is what /proc shows for a descriptor of it: "/dev/pts/3" or "pipe:[17]".
Activity activity_of(pid_t process, const std::string& input);

// That name for one of this process's descriptors.
std::string name_of_descriptor(int fd);

}  // namespace tspec
