// What expressions can learn about the run, and about the attempt that evaluates them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

struct World {
  std::string root;
  std::vector<std::string> arguments;  // what follows --
};

// What the latest command gave.
struct CommandResult {
  std::string output;
  std::string out;  // these two only if the streams were split
  std::string err;
  int exit_code = 0;
  std::chrono::nanoseconds elapsed{};
  std::int64_t max_rss = 0;
};

struct ServiceAddress {
  int port = 0;
  std::string folder;
};

// This base class is the situation outside any attempt: it has stand-ins for TMP, HOME and PORT,
// and throws EvaluationError for the rest.
class Situation {
 public:
  virtual ~Situation() = default;

  virtual std::string folder() { return "{{TMP}}"; }
  virtual std::string home() { return "{{HOME}}"; }
  virtual int port() { return 0; }
  virtual int before_pid() { unknown("BEFORE_PID"); }
  virtual std::string program() { unknown("PROG"); }
  virtual std::string program_file() { unknown("PROG_FILE"); }
  virtual const CommandResult& outcome() { unknown("the command's result"); }
  virtual std::string capture(std::string_view name) { unknown(name); }
  virtual ServiceAddress service(std::string_view name) { unknown(name); }
  virtual Slot call(const Step& /*subject*/, Slot /*arguments*/, const Type& /*types*/,
                    const Type& /*returned*/) {
    unknown("a subject");
  }
  virtual std::string image(std::string_view reference) { return std::string(reference); }
  // Says that a verdict may depend on something outside the test: see PassCache::record.
  virtual void consult(std::string_view /*kind*/, std::string_view /*subject*/ = {}) {}
  // The folder in which the latest command ran; empty if none has.
  virtual std::string command_folder() { return {}; }

  // With a leading ~ as the test's HOME.
  std::string expand_home(std::string_view path) {
    return path == "~" || path.starts_with("~/") ? home().append(path.substr(1))
                                                 : std::string(path);
  }

 protected:
  [[noreturn]] static void unknown(std::string_view what);
};

}  // namespace tspec
