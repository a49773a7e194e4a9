#include "runtime/attempt/folders.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <tuple>
#include <utility>

#include "base/files.hpp"

namespace tspec {
namespace {

auto essentials(const struct stat& status) {
  return std::tuple(status.st_dev, status.st_ino, status.st_mode, status.st_uid, status.st_gid,
                    status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

std::string ReusedFolder::lend(const std::string& scratch) {
  if (!spare_.empty() && keeps_name_) return std::exchange(spare_, {});
  static std::size_t loans = 0;
  std::string path = fmt::format("{}/{}-{}", scratch, getpid(), ++loans);
  const std::string spare = std::exchange(spare_, {});
  if (spare.empty() || std::rename(spare.c_str(), path.c_str()) != 0)
    path = make_unique_folder(scratch + "/");
  lstat(path.c_str(), &as_lent_);
  return path;
}

// A change within one tick of the clock leaves the time as it was, so the rest is compared too.
void ReusedFolder::take_back(const std::string& path, bool may_reuse) {
  struct stat now{};
  std::error_code unreadable;
  if (may_reuse && lstat(path.c_str(), &now) == 0 && essentials(now) == essentials(as_lent_) &&
      std::filesystem::is_empty(path, unreadable)) {
    spare_ = path;
  } else {
    remove_tree(path);
  }
}

void ReusedFolder::remove_spare() {
  if (!spare_.empty()) remove_tree(std::exchange(spare_, {}));
}

Folders::Folders(const std::string& scratch)
    : shells(fmt::format("{}/{}-shells", scratch, getpid())) {}

void Folders::remove_spares() {
  tmp.remove_spare();
  home.remove_spare();
  shells.remove();
}

}  // namespace tspec
