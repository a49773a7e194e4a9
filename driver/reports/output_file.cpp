// Writes a report to the file, pipe or device that the user named.

#include <fcntl.h>

#include <filesystem>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "driver/reports/output_stream.hpp"

namespace tspec {

bool is_replaceable(const std::string& path) {
  std::error_code absent;
  return path != "-" && !names_descriptor(path) && std::filesystem::is_regular_file(path, absent);
}

void write_output_file(const std::string& path, std::string_view text) {
  std::error_code absent;
  if (!std::filesystem::is_other(path, absent)) return replace_file(path, text);
  const std::string what = "cannot write " + path;
  const Descriptor file(checked(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC), what));
  OutputStream stream(file.get());
  stream.write(text);
  if (stream.failure() != 0)
    throw std::system_error(stream.failure(), std::generic_category(), what);
}

}  // namespace tspec
