#include "tools/mutation/copies/tree.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <stdexcept>

#include "base/descriptor.hpp"
#include "runtime/scheduling/interrupts.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono;

constexpr std::size_t kMostEntries = 500'000;
constexpr std::int64_t kMostGigabytes = 8;

nanoseconds as_duration(const timespec& time) {
  return seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

}  // namespace

std::optional<Entry> look_at(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  if (S_ISDIR(status.st_mode)) return Entry{.mode = status.st_mode};
  return Entry{status.st_mode, status.st_size, as_duration(status.st_mtim),
               as_duration(status.st_ctim), status.st_ino};
}

Listing list_tree(const std::string& top,
                  const std::function<bool(const std::string&, const Entry&)>& accepts) {
  Listing listing;
  for (fs::recursive_directory_iterator walk(top, fs::directory_options::skip_permission_denied);
       walk != end(walk); ++walk) {
    const std::string path = walk->path().native().substr(top.size() + 1);
    const auto entry = look_at(walk->path());
    if (entry && (!accepts || accepts(path, *entry))) {
      listing[path] = *entry;
    } else {
      walk.disable_recursion_pending();
    }
  }
  return listing;
}

void copy_entry(const std::string& from, const std::string& to, const Entry& entry) {
  if (S_ISDIR(entry.mode)) {
    checked(mkdir(to.c_str(), S_IRWXU), "cannot make " + to);
    checked(chmod(to.c_str(), entry.mode | S_IRWXU), "cannot make " + to);
    return;
  }
  if (S_ISLNK(entry.mode)) {
    fs::copy_symlink(from, to);
  } else if (S_ISREG(entry.mode)) {
    fs::copy_file(from, to);
  } else {
    checked(mknod(to.c_str(), entry.mode, 0), "cannot make " + to);
  }
  set_modified(to, entry.modified);
}

void set_modified(const std::string& path, nanoseconds time) {
  const auto whole = floor<seconds>(time);
  const std::array<timespec, 2> times = {
      {{0, UTIME_OMIT}, {whole.count(), (time - whole).count()}}};
  checked(utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW),
          "cannot set the time of " + path);
}

nanoseconds time_now() { return system_clock::now().time_since_epoch(); }

Listing list_project(const std::string& root) {
  std::size_t entries = 0;
  std::int64_t bytes = 0;
  return list_tree(root, [&](const std::string& path, const Entry& entry) {
    // A .git that is a file leads to the state of the user's own work tree.
    if (fs::path(path).filename() == ".tspec" || (path == ".git" && !S_ISDIR(entry.mode)))
      return false;
    bytes += entry.size;
    if (++entries > kMostEntries || bytes > kMostGigabytes << 30) {
      throw std::runtime_error(
          fmt::format("{} is too large to copy: it has over {} files or {} GB; put a project.tspec "
                      "in a smaller folder that holds the sources and their suites",
                      root, kMostEntries, kMostGigabytes));
    }
    return S_ISDIR(entry.mode) || S_ISLNK(entry.mode) ||
           (S_ISREG(entry.mode) && access((root + "/" + path).c_str(), R_OK) == 0);
  });
}

void copy_project(const std::string& root, const std::string& to) {
  const Listing listing = list_project(root);
  fs::create_directories(to);
  for (const auto& [path, entry] : listing) {
    const std::string from = root + "/" + path;
    if (interrupting_signal() == 0 && look_at(from)) copy_entry(from, to + "/" + path, entry);
  }
}

bool is_under(std::string_view path, std::string_view folder) {
  return folder == "/" || path == folder ||
         (path.starts_with(folder) && path[folder.size()] == '/');
}

std::vector<std::string> folders_in(const Listing& listing) {
  std::vector<std::string> folders;
  for (const auto& [path, entry] : listing) {
    if (S_ISDIR(entry.mode)) folders.push_back(path);
  }
  return folders;
}

}  // namespace tspec::mutation
