#include "runtime/observing/path_states.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/linux/special_paths.hpp"
#include "base/linux/system.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using enum Input::Kind;

std::string rights_of(const std::string& path, const struct stat& status) {
  static const uid_t user = geteuid();
  return fmt::format("{:o} {}{}", status.st_mode, status.st_uid == user ? "own" : "",
                     extended_attributes(path));
}

std::string time_of(const std::string& path) {
  struct stat status{};
  lstat(path.c_str(), &status);
  return fmt::format("{} {}.{}", status.st_nlink, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

// A link into this root would not lead into another checkout.
std::string entry_state(const std::string& root, const std::string& path, struct stat& status) {
  if (lstat(path.c_str(), &status) != 0) {
    status = {};
    return fmt::format("error {}", errno);
  }
  if (!S_ISLNK(status.st_mode)) return rights_of(path, status);
  std::error_code gone;
  const std::string target = fs::read_symlink(path, gone);
  return fmt::format("-> {} {}", target, contains(target, root));
}

std::string followed_state(const std::string& root, const std::string& path, struct stat& status) {
  std::string entry = entry_state(root, path, status);
  if (!S_ISLNK(status.st_mode)) return entry;
  status = {};
  return entry + (stat(path.c_str(), &status) == 0 ? rights_of(path, status) : " dangling");
}

std::string listing_of(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); entry != end(entry); entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code unknown;
    const char kind = entry->is_symlink(unknown) ? '@' : entry->is_directory(unknown) ? '/' : ' ';
    if (name != ".tspec") names.push_back(name + kind);
  }
  std::ranges::sort(names);
  Digest digest;
  for (const std::string& name : names) digest.add(name);
  return digest.add(error.message()).hex();
}

std::string setting_at(const std::string& path) {
  std::array<char, 4096> buffer;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const ssize_t size = read(file.get(), buffer.data(), buffer.size());
  return size < 0 ? "" : "=" + std::string(buffer.data(), size);
}

std::string holders_above(const std::string& root, const std::string& name) {
  std::string holders;
  struct stat status{};
  for (fs::path folder = fs::path(root).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (lstat((folder / name).c_str(), &status) == 0) holders += folder.native() + '\0';
  }
  return holders;
}

}  // namespace

bool is_path(Input::Kind kind) { return kind <= RootPath; }

Input path_input(const std::string& root, Input::Kind kind, std::string_view path) {
  if (path == root) return {kind, "."};
  if (path.starts_with(root) && path[root.size()] == '/') path.remove_prefix(root.size() + 1);
  return {kind, std::string(path)};
}

std::string state_of_path(const std::string& root, const Input& input) {
  const std::string path = path_from(root, input.subject);
  struct stat status{};
  switch (input.kind) {
    case Entry: return entry_state(root, path, status);
    case Time: return time_of(path);
    case Folder: return listing_of(path);
    case Setting: return setting_at(path);
    case AboveRoot: return holders_above(root, input.subject);
    case RootPath: return root;
    default: break;
  }
  std::string state = followed_state(root, path, status);
  if (!S_ISREG(status.st_mode)) return state;
  state += fmt::format(" {} {} {}.{}", status.st_size, status.st_nlink, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec);
  if (input.kind != File) return state;
  return state + fmt::format(" {} {} {}.{}", status.st_dev, status.st_ino, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec);
}

std::string portable_state(const std::string& root, const std::string& path) {
  struct stat status{};
  return followed_state(root, path, status);
}

bool is_too_fresh(const struct stat& status) {
  using namespace std::chrono;
  // Some file systems count in steps of up to two seconds.
  const auto changed = seconds(status.st_ctim.tv_sec + (status.st_ctim.tv_nsec == 0 ? 2 : 0)) +
                       nanoseconds(status.st_ctim.tv_nsec);
  const auto ahead = changed - file_clock_now().time_since_epoch();
  return ahead >= 0s && ahead <= 2s;
}

}  // namespace tspec
