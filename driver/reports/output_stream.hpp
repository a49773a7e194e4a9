// tspec's stdout or stderr. A broken pipe ends the run; a stalled reader cannot block Ctrl-C.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/frame.hpp"

namespace tspec {

class OutputStream {
 public:
  explicit OutputStream(int fd) : fd_(fd) {}

  void write(std::string_view text);
  // The errno of the write that failed, or 0.
  int failure() const { return failure_; }

  int fd() const { return fd_; }
  // A terminal that understands cursor movement.
  bool is_terminal() const;
  Palette palette() const;
  std::size_t columns() const;

 private:
  int fd_;
  int failure_ = 0;
};

// Whether writing replaces a file: false for stdout, a pipe, a device or an open descriptor.
bool is_replaceable(const std::string& path);

// Like replace_file, but a pipe whose reader has stalled cannot block Ctrl-C or SIGTERM.
// Throws std::system_error.
void write_output_file(const std::string& path, std::string_view text);

}  // namespace tspec
