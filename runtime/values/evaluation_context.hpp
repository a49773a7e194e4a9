// The context that expressions can read: the run (World) and the current attempt
// (EvaluationContext).
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.hpp"
#include "runtime/results/footprint.hpp"
#include "runtime/results/screen.hpp"

namespace tspec {

struct World {
  std::string root;
  std::vector<std::string> arguments;  // what follows --
};

// The output, exit code and resource use of a command.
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

// Execution overrides this. The base class is used outside any attempt: it returns dummy values for
// TMP, HOME and PORT, and throws EvaluationError for the rest.
class EvaluationContext {
 public:
  virtual ~EvaluationContext() = default;

  virtual std::string folder() { return "{{TMP}}"; }
  virtual std::string home() { return "{{HOME}}"; }
  virtual int port() { return 0; }
  virtual int before_pid() { unknown("BEFORE_PID"); }
  virtual std::string program() { unknown("PROG"); }
  virtual std::string program_file() { unknown("PROG_FILE"); }
  virtual const CommandResult& outcome() { unknown("the command's result"); }
  virtual std::string capture(std::string_view name) { unknown(name); }
  virtual std::vector<std::vector<std::string>> calls(std::string_view /*mock*/) {
    unknown("calls()");
  }
  virtual std::vector<std::string> screen_lines() { unknown("screen()"); }
  virtual std::vector<WrittenRow> written_rows() { unknown("screen()"); }
  virtual Cursor cursor() { unknown("cursor()"); }
  virtual std::optional<StyledText> cell(std::int64_t /*row*/, std::int64_t /*column*/) {
    unknown("cell()");
  }
  virtual ServiceAddress service(std::string_view name) { unknown(name); }
  virtual Slot call(const Step& /*subject*/, Slot /*arguments*/, const Type& /*types*/,
                    const Type& /*returned*/) {
    unknown("a subject");
  }
  // `record` may be what a call of a RUN subject gave.
  virtual void note_exit_code_read(Slot /*record*/) {}
  // Call before a look at files: a child of the latest command may be about to write one.
  virtual void await_lingering_processes() {}
  virtual std::string image(std::string_view reference) { return std::string(reference); }
  // Records that the result depends on external state.
  virtual void record_dependency(Input::Kind /*kind*/, std::string_view /*subject*/ = {}) {}
  virtual void note_read_path(const std::string& /*path*/) {}
  // The folder in which the latest command ran; empty if none has.
  virtual std::string command_folder() { return {}; }

  // Expands a leading ~ to the test's HOME.
  std::string expand_home(std::string_view path) {
    return path == "~" || path.starts_with("~/") ? home().append(path.substr(1))
                                                 : std::string(path);
  }

 protected:
  [[noreturn]] static void unknown(std::string_view what);
};

}  // namespace tspec
