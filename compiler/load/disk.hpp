// The compiler's view of the file system, which tests and the fuzzer replace.
#pragma once

#include <filesystem>
#include <string>

namespace tspec {

class Disk {
 public:
  virtual ~Disk() = default;

  // Throws std::system_error: with errc::file_too_large beyond kMaxFileBytes.
  virtual std::string read(const std::filesystem::path& path) const = 0;
  virtual bool has_file(const std::filesystem::path& path) const = 0;
  // A canonical path, the same for all paths that lead to one file.
  virtual std::filesystem::path identity(const std::filesystem::path& path) const = 0;
};

}  // namespace tspec
