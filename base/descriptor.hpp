// An owned file descriptor (RAII), and system call wrappers that throw on failure.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace tspec {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close() { *this = Descriptor(); }

 private:
  int fd_ = -1;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};

// Throws std::system_error with errno if `result` is negative.
int checked(int result, std::string_view what);

// Both ends are close-on-exec, like every descriptor in tspec.
Pipe make_pipe();
Descriptor open_descriptor(const std::string& path, int flags);
void set_nonblocking(int fd);
// Reads to the end, and gives each piece to `take`.
void read_all(int fd, std::string_view what, const std::function<void(std::string_view)>& take);
void write_all(int fd, std::string_view bytes, std::string_view what);

}  // namespace tspec
