// The folder from which a worker's strict shells load strict.bash, and the FIFO that they report
// to. An inherited descriptor would be simpler, but the programs under test would see it.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "runtime/shell/failures.hpp"

namespace tspec::bash {

extern const std::string_view kStrictBash;
extern const std::string_view kTranscriptBash;
extern const std::string_view kWordsBash;
extern const std::string_view kErrorsBash;

struct Fifo {
  std::string path;
  Descriptor both_ends;  // does not block, and never reports an end
};

class ShellFolder {
 public:
  // The folder is created when a shell first needs it.
  explicit ShellFolder(std::string path) : path_(std::move(path)) {}
  ShellFolder(const ShellFolder&) = delete;

  const std::string& path() const { return path_; }
  int fd() const { return fifo_.get(); }

  // Both create the folder if need be, and throw std::system_error. A FIFO replaces any of its
  // name.
  const std::string& prepare();
  Fifo make_fifo(std::string_view name);

  // Gives a new command's number, and passes its events to `log`. Throws std::system_error.
  std::size_t subscribe(FailureLog& log);
  void unsubscribe(std::size_t number) { logs_.erase(number); }
  // Reads the pending events without blocking.
  void read_events();

  // Removes the files whose names start with `number` and a dot.
  void remove_files_of(std::size_t number) const;
  // Throws std::system_error.
  void remove();

 private:
  std::string path_;
  Descriptor fifo_;
  std::string unread_;
  std::size_t commands_ = 0;
  std::map<std::size_t, FailureLog*> logs_;
};

}  // namespace tspec::bash
