#include "runtime/observing/originals.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <ranges>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostBytes = std::size_t{64} << 20;
constexpr std::size_t kBytesPerPath = 4096;

// A copy is this, the path, a NUL, and the contents or a link's target.
struct Header {
  struct stat status;  // its mode is 0 if nothing was there
  bool is_whole;
};

struct Original {
  Header header{};
  std::string contents;
};

void copy_into(const std::string& folder, const std::string& path, bool is_whole,
               std::size_t& room) {
  const std::string name = folder + "/" + Digest().add(path).hex();
  Header header{.is_whole = is_whole};
  if (lstat(path.c_str(), &header.status) != 0) header.status = {};
  const mode_t mode = header.status.st_mode;
  if (!fs::exists(name)) {
    if (room < kBytesPerPath || (mode != 0 && !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode)))
      throw std::runtime_error(path);
    room -= kBytesPerPath;
    const std::string contents = S_ISREG(mode)   ? read_file(path, room)
                                 : S_ISLNK(mode) ? fs::read_symlink(path).native()
                                                 : "";
    room -= std::min(room, contents.size());
    create_file(
        name,
        std::string(reinterpret_cast<const char*>(&header), sizeof header) + path + '\0' + contents,
        0600);
  }
  if (!is_whole || !S_ISDIR(mode)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(path))
    copy_into(folder, entry.path(), true, room);
}

// A file that is still the same one is written in place, for the sake of its other names.
void put_back(const std::string& path, const Original& original) {
  const struct stat& was = original.header.status;
  struct stat now{};
  const bool stays = lstat(path.c_str(), &now) == 0 && !S_ISLNK(now.st_mode) &&
                     (S_ISDIR(was.st_mode) ? S_ISDIR(now.st_mode)
                                           : S_ISREG(now.st_mode) && now.st_ino == was.st_ino);
  if (!stays && now.st_mode != 0) remove_tree(path);
  if (stays) chmod(path.c_str(), was.st_mode | S_IRUSR | S_IWUSR);
  if (S_ISLNK(was.st_mode)) {
    fs::create_symlink(original.contents, path);
  } else if (S_ISDIR(was.st_mode)) {
    fs::create_directory(path);
  } else if (!stays) {
    create_file(path, original.contents, 0600);
  } else if (read_or_empty(path, kMostBytes) != original.contents || now.st_size != was.st_size) {
    write_all(open_descriptor(path, O_WRONLY | O_TRUNC).get(), original.contents, path);
  }
}

// Someone may have edited the file while a test was running, and that cannot be told apart.
void set_aside_if_changed(const std::string& path, const Original& original,
                          const std::string& folder) {
  if (!S_ISREG(original.header.status.st_mode) || !fs::is_regular_file(fs::symlink_status(path)))
    return;
  const std::string contents = read_or_empty(path, kMostBytes);
  if (contents.empty() || contents == original.contents) return;
  const std::string copy =
      fmt::format("{}/{}/{}", folder, Digest().add(contents).hex().substr(0, 12),
                  fs::path(path).filename().native());
  if (!fs::exists(copy)) create_file(copy, contents, 0600);
}

void put_back_attributes(const std::string& path, const struct stat& was) {
  [[maybe_unused]] const int if_allowed = lchown(path.c_str(), was.st_uid, was.st_gid);
  if (!S_ISLNK(was.st_mode)) chmod(path.c_str(), was.st_mode);
  utimensat(AT_FDCWD, path.c_str(), std::array{was.st_atim, was.st_mtim}.data(),
            AT_SYMLINK_NOFOLLOW);
}

}  // namespace

void Originals::keep(const std::string& path, bool is_whole) const {
  const Descriptor lock = open_descriptor(folder_, O_RDONLY | O_DIRECTORY);
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  try {
    std::size_t room = kMostBytes;
    copy_into(folder_, path, is_whole, room);
  } catch (const std::runtime_error&) {
    replace_file(folder_ + "/not-kept", path);
  }
}

void Originals::restore(const std::function<bool(const std::string&)>& is_spared,
                        const std::string& aside) const {
  if (fs::exists(folder_ + "/not-kept")) {
    throw std::runtime_error("a test has changed " + read_file(folder_ + "/not-kept", kMostBytes) +
                             ", of which no copy could be kept");
  }
  std::map<std::string, Original> originals;
  for (const fs::directory_entry& copy : fs::directory_iterator(folder_)) {
    const std::string bytes = read_file(copy.path(), 2 * kMostBytes);
    const std::string path = bytes.c_str() + sizeof(Header);
    Original original{.contents = bytes.substr(sizeof(Header) + path.size() + 1)};
    std::memcpy(&original.header, bytes.data(), sizeof(Header));
    if (!is_spared(path)) originals[path] = std::move(original);
  }
  // What stands in a folder that was moved here is no original of this place.
  const auto has_come_with_folder = [&](const std::string& path) {
    for (fs::path above = fs::path(path).parent_path(); above.has_relative_path();
         above = above.parent_path()) {
      const auto known = originals.find(above);
      if (known != originals.end() && known->second.header.status.st_mode == 0) return true;
    }
    return false;
  };
  const auto was_there = [&](const auto& entry) {
    return entry.second.header.status.st_mode != 0 && !has_come_with_folder(entry.first);
  };
  // Nothing is removed until all that was there is back.
  for (const auto& entry : originals) {
    if (!was_there(entry)) continue;
    set_aside_if_changed(entry.first, entry.second, aside);
    put_back(entry.first, entry.second);
  }
  for (const auto& entry : std::views::reverse(originals)) {
    const auto& [path, original] = entry;
    std::error_code stays;
    if (was_there(entry)) {
      put_back_attributes(path, original.header.status);
    } else if (!fs::remove(path, stays) && stays && original.header.is_whole) {
      remove_tree(path);
    }
  }
  for (const fs::path& copy : std::vector<fs::path>(fs::directory_iterator(folder_), {}))
    fs::remove(copy);
}

}  // namespace tspec
