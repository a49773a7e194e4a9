#include "base/linux/folder_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace tspec {

FolderWatch::FolderWatch(const std::string& top, const std::vector<std::string>& folders,
                         For purpose)
    : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  const std::uint32_t mask = purpose == For::Opening ? IN_OPEN
                                                     : IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB |
                                                           IN_CREATE | IN_DELETE | IN_MOVE;
  const auto watch = [&](const std::string& folder) {
    const int number = inotify_add_watch(events_.get(), (top + "/" + folder).c_str(), mask);
    watches_all_ &= number >= 0;
    folders_[number] = folder;
  };
  watch("");
  for (const std::string& path : folders) {
    if (watches_all_) watch(path);
  }
  // The user's other programs need watches too.
  if (!watches_all_) events_.close();
}

void FolderWatch::collect() {
  alignas(inotify_event) std::array<char, 65536> buffer;
  for (ssize_t size = 0; (size = read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof *event + event->len;
      has_overflowed_ |= (event->mask & IN_Q_OVERFLOW) != 0;
      const std::string& folder = folders_[event->wd];
      const std::string name = event->len == 0 ? "" : event->name;
      seen_.insert(folder.empty() || name.empty() ? folder + name : folder + "/" + name);
    }
  }
}

std::optional<std::set<std::string>> FolderWatch::take() {
  collect();
  std::set<std::string> paths = std::exchange(seen_, {});
  const bool was_complete = is_complete();
  has_overflowed_ = false;
  return was_complete ? std::optional(std::move(paths)) : std::nullopt;
}

}  // namespace tspec
