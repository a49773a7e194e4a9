// Files that exist only in memory, for the checker's tests and the fuzzer.
#pragma once

#include <map>
#include <string>
#include <system_error>
#include <utility>

#include "compiler/check.hpp"

namespace tspec {

// Text by path from the root.
using Files = std::map<std::string, std::string>;

class MemoryDisk : public Disk {
 public:
  static constexpr const char* kRoot = "/no-such-project";

  explicit MemoryDisk(const Files& files) {
    for (const auto& [name, text] : files) files_[std::filesystem::path(kRoot) / name] = text;
  }

  std::string read(const std::filesystem::path& path) const override {
    if (!has_file(path)) fail(std::errc::no_such_file_or_directory, path);
    const std::string& text = files_.at(identity(path));
    if (text.size() > kMaxFileBytes) fail(std::errc::file_too_large, path);
    return text;
  }

  bool has_file(const std::filesystem::path& path) const override {
    return files_.contains(identity(path));
  }

  std::filesystem::path identity(const std::filesystem::path& path) const override {
    return path.lexically_normal();
  }

  // Asks for a.tspec to be checked, in the project that the other files make.
  CheckRequest request() const {
    CheckRequest wanted{.root = kRoot, .working_folder = kRoot};
    wanted.suites = {wanted.root / "a.tspec"};
    for (const auto& [path, text] : files_) {
      if (path.filename() == "project.tspec") {
        wanted.project_file = path;
      } else if (path.extension() == ".tspec") {
        wanted.all_suites.push_back(path);
      }
    }
    wanted.neighbours = [all = wanted.all_suites] { return all; };
    return wanted;
  }

 private:
  [[noreturn]] static void fail(std::errc reason, const std::filesystem::path& path) {
    throw std::system_error(std::make_error_code(reason), path);
  }

  std::map<std::filesystem::path, std::string> files_;
};

}  // namespace tspec
