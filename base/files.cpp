#include "base/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>
#include <tuple>

#include "base/descriptor.hpp"
#include "base/linux/system.hpp"

namespace tspec {
namespace {

[[noreturn]] void refuse(std::errc error, const std::string& what) {
  throw std::system_error(std::make_error_code(error), what);
}

void make_parent_folders(const std::filesystem::path& path, const std::string& what) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) throw std::system_error(error, what);
}

int default_file_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return static_cast<int>(0666 & ~mask);
}

// Each level holds a descriptor, so what lies deeper than this is moved to the top for later.
constexpr int kDeepestRemoval = 16;

struct Removal {
  std::string what;
  int top = -1;
  bool has_moved = false;
};

void remove_entry(int parent, const char* name, int depth, Removal& removal) {
  const std::string& what = removal.what;
  if (unlinkat(parent, name, 0) == 0 || errno == ENOENT) return;
  struct stat status{};
  checked(fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW), what);
  if (!S_ISDIR(status.st_mode) || is_mount_point(parent, name)) {
    refuse(std::errc::device_or_resource_busy, what);
  }
  fchmodat(parent, name, S_IRWXU, 0);
  if (depth == kDeepestRemoval) {
    const std::string moved = fmt::format(".tspec-deep-{}", status.st_ino);
    checked(renameat(parent, name, removal.top, moved.c_str()), what);
    removal.has_moved = true;
    return;
  }
  const int folder = checked(openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), what);
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(fdopendir(folder), closedir);
  if (!entries) refuse(std::errc::not_enough_memory, what);
  if (depth == 0) removal.top = folder;
  do {
    rewinddir(entries.get());
    while (const dirent* entry = readdir(entries.get())) {
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") remove_entry(folder, entry->d_name, depth + 1, removal);
    }
  } while (depth == 0 && std::exchange(removal.has_moved, false));
  checked(unlinkat(parent, name, AT_REMOVEDIR), what);
}

// Signals wait while it lives.
class SignalBlock {
 public:
  SignalBlock() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalBlock(const SignalBlock&) = delete;
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// The file that writing to `path` would reach, which need not exist yet.
std::filesystem::path end_of_links(std::filesystem::path path, const std::string& what) {
  constexpr int kMostLinks = 40;
  for (int links = 0; std::filesystem::is_symlink(path); ++links) {
    if (links == kMostLinks) refuse(std::errc::too_many_symbolic_link_levels, what);
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  const std::string what = "cannot read " + path;
  if (path.find('\0') != std::string::npos) refuse(std::errc::invalid_argument, what);
  const Descriptor file(checked(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), what));
  struct stat status{};
  checked(fstat(file.get(), &status), what);
  if (S_ISDIR(status.st_mode)) refuse(std::errc::is_a_directory, what);
  if (!S_ISREG(status.st_mode)) refuse(std::errc::not_supported, what + ", a pipe or device");
  if (static_cast<std::size_t>(status.st_size) > limit) refuse(std::errc::file_too_large, what);
  std::string bytes;
  bytes.reserve(status.st_size);
  read_all(file.get(), what, [&](std::string_view piece) {
    if (bytes.append(piece).size() > limit) refuse(std::errc::file_too_large, what);
  });
  return bytes;
}

std::string read_or_empty(const std::string& path, std::size_t limit) try {
  return read_file(path, limit);
} catch (const std::system_error&) {
  return {};
}

std::string read_end_or_empty(const std::string& path, std::size_t count, off_t start) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  std::string bytes(std::clamp<off_t>(size - start, 0, static_cast<off_t>(count)), '\0');
  bytes.resize(std::max<ssize_t>(
      pread(file.get(), bytes.data(), bytes.size(), size - std::ssize(bytes)), 0));
  return bytes;
}

void create_file(const std::string& path, std::string_view bytes, int mode) {
  const std::string what = "cannot write " + path;
  make_parent_folders(path, what);
  const Descriptor file(
      checked(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), what));
  write_all(file.get(), bytes, what);
  checked(fchmod(file.get(), mode), what);
}

bool names_descriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with(kOwnDescriptors);
}

void replace_file(const std::string& path, std::string_view bytes) {
  const std::string what = "cannot write " + path;
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || names_descriptor(path))) {
    const Descriptor stream(checked(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC), what));
    fcntl(stream.get(), F_SETFL, O_APPEND);
    write_all(stream.get(), bytes, what);
    return;
  }
  const auto target = end_of_links(std::filesystem::absolute(path), what);
  make_parent_folders(target, what);
  const SignalBlock until_the_draft_is_gone;
  std::string draft = target.parent_path() / ".tspec-XXXXXX";
  const Descriptor file(checked(mkostemp(draft.data(), O_CLOEXEC), what));
  try {
    write_all(file.get(), bytes, what);
    // Only root may give a file away; anybody else can at most keep its group.
    if (exists && fchown(file.get(), old.st_uid, old.st_gid) != 0)
      std::ignore = fchown(file.get(), -1, old.st_gid);
    checked(fchmod(file.get(), exists ? old.st_mode & 07777 : default_file_mode()), what);
    checked(fsync(file.get()), what);
    checked(std::rename(draft.c_str(), target.c_str()), what);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

void rewrite_file(const std::string& path, std::string_view bytes,
                  const std::function<bool()>& is_unchanged) {
  const std::string what = "cannot write " + path;
  const auto require_unchanged = [&] {
    if (!is_unchanged()) throw std::runtime_error(path + " was changed during the run; try again");
  };
  if (!std::filesystem::exists(path)) {
    require_unchanged();
    // This fails for the later of two that create it at once.
    const auto target = end_of_links(std::filesystem::absolute(path), what);
    create_file(target, "", default_file_mode());
    try {
      replace_file(path, bytes);
    } catch (const std::system_error&) {
      unlink(target.c_str());
      throw;
    }
    return;
  }
  struct stat status{};
  checked(stat(path.c_str(), &status), what);
  // Renaming over a file needs no right to write it, and root has that right anyway.
  if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0)
    throw std::runtime_error(what + ": it is read-only; allow it with `chmod u+w`");
  if (S_ISREG(status.st_mode) && status.st_nlink > 1) {
    throw std::runtime_error(what + ": that would part it from its other hard links; make those " +
                             "symbolic links or copies");
  }
  const Descriptor lock(checked(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC), what));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw std::runtime_error(what + ": another process has locked it; try again");
  // If the locked file was replaced since it was opened, this sees the new one.
  require_unchanged();
  replace_file(path, bytes);
}

std::optional<std::chrono::system_clock::time_point> time_of_last_change(const std::string& path) {
  using namespace std::chrono;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return system_clock::time_point(seconds(status.st_ctim.tv_sec) +
                                  nanoseconds(status.st_ctim.tv_nsec));
}

std::string make_unique_folder(const std::string& prefix) {
  std::string path = prefix + "XXXXXX";
  checked(mkdtemp(path.data()) ? 0 : -1, "cannot make the temporary folder " + prefix + "*");
  return path;
}

void remove_tree(const std::string& path) {
  if (rmdir(path.c_str()) == 0) return;
  Removal removal{"cannot remove " + path};
  remove_entry(AT_FDCWD, path.c_str(), 0, removal);
}

std::optional<std::filesystem::path> find_above(std::filesystem::path folder,
                                                std::string_view name) {
  for (std::error_code unreadable; !std::filesystem::exists(folder / name, unreadable);
       folder = folder.parent_path()) {
    if (folder == folder.parent_path()) return std::nullopt;
  }
  return folder;
}

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::string path_from(std::string_view folder, std::string_view path) {
  return path.starts_with('/') ? std::string(path) : fmt::format("{}/{}", folder, path);
}

}  // namespace tspec
