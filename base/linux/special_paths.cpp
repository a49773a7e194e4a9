#include "base/linux/special_paths.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>

#include "base/strings.hpp"

namespace tspec {

PathClass class_of_path(std::string_view path) {
  // To read these could block, or use up what is there.
  if (path.starts_with("/sys/kernel/debug") || path.starts_with("/sys/kernel/tracing"))
    return PathClass::Transient;
  if (path.starts_with("/proc/sys/") || path.starts_with("/sys/")) return PathClass::Setting;
  const bool is_transient = path == "/proc" || path.starts_with("/proc/") ||
                            path.starts_with("/dev/pts") || path.starts_with("/dev/shm/sem.") ||
                            is_among(path, {"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                            "/dev/urandom", "/dev/tty", "/dev/ptmx"});
  return is_transient ? PathClass::Transient : PathClass::Stored;
}

bool is_link_to_self(std::string_view path) {
  return path == "/proc/self" || path == "/proc/thread-self";
}

bool is_privileged_program(const std::string& path) {
  struct stat status{};
  return (stat(path.c_str(), &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID))) ||
         getxattr(path.c_str(), "security.capability", nullptr, 0) > 0;
}

std::string extended_attributes(const std::string& path) {
  const auto text_from = [](const auto& call) {
    std::string text(std::max<ssize_t>(call(nullptr, 0), 0), '\0');
    if (!text.empty()) text.resize(std::max<ssize_t>(call(text.data(), text.size()), 0));
    return text;
  };
  const std::string list =
      text_from([&](char* to, std::size_t size) { return listxattr(path.c_str(), to, size); });
  std::string all;
  for (const std::string_view name : split(list, {"\0", 1})) {
    if (name.empty()) continue;
    all.append(" ").append(name).append("=") += text_from([&](char* to, std::size_t size) {
      return getxattr(path.c_str(), std::string(name).c_str(), to, size);
    });
  }
  return all;
}

}  // namespace tspec
