#include "tests/unit/reports/tool.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

namespace tspec {

ToolResult run_on_report(const std::string& command, std::string_view report) {
  // The file has no name to clean up; the tool inherits its descriptor.
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || std::fwrite(report.data(), 1, report.size(), file.get()) != report.size() ||
      std::fflush(file.get()) != 0) {
    throw std::runtime_error("cannot write a temporary file");
  }
  const std::string line = command + " /dev/fd/" + std::to_string(fileno(file.get())) + " 2>&1";
  FILE* const pipe = popen(line.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start a shell");

  ToolResult result;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) {
    result.output += static_cast<char>(byte);
  }
  const int status = pclose(pipe);
  if (WIFEXITED(status)) result.exit_code = WEXITSTATUS(status);
  return result;
}

bool shell_succeeds(const std::string& command) {
  return run_on_report(command + " >/dev/null 2>&1 && true", "").exit_code == 0;
}

}  // namespace tspec
