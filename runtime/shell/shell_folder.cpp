#include "runtime/shell/shell_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace tspec::bash {

namespace {

Fifo new_fifo(const std::string& path) {
  unlink(path.c_str());
  checked(mkfifo(path.c_str(), 0600), "cannot make " + path);
  return {path, open_descriptor(path, O_RDWR | O_NONBLOCK)};
}

}  // namespace

const std::string& ShellFolder::prepare() {
  const std::string fifo = path_ + "/fifo";
  // A test may have emptied the temporary folder.
  if (fifo_ && access(fifo.c_str(), F_OK) == 0) return path_;
  remove();
  create_file(path_ + "/strict.bash", kStrictBash, 0600);
  create_file(path_ + "/words.bash", kWordsBash, 0600);
  create_file(path_ + "/errors.bash", kErrorsBash, 0600);
  fifo_ = new_fifo(fifo).both_ends;
  return path_;
}

Fifo ShellFolder::make_fifo(std::string_view name) { return new_fifo(path_from(prepare(), name)); }

std::size_t ShellFolder::subscribe(FailureLog& log) {
  prepare();
  logs_[++commands_] = &log;
  return commands_;
}

void ShellFolder::read_events() {
  std::array<char, 65536> buffer;  // as much as a FIFO holds
  const ssize_t count = fifo_ ? read(fifo_.get(), buffer.data(), buffer.size()) : 0;
  if (count <= 0) return;
  unread_.append(buffer.data(), count);
  std::vector<std::string_view> texts = split(unread_, kEventEnd);
  const std::size_t unfinished = texts.back().size();
  texts.pop_back();
  for (const std::string_view text : texts) {
    const std::optional<Event> event = parse_event(text);
    const auto log = event ? logs_.find(event->command_number) : logs_.end();
    if (log != logs_.end()) log->second->add(*event);
  }
  unread_.erase(0, unread_.size() - unfinished);
}

void ShellFolder::remove_files_of(std::size_t number) const {
  namespace fs = std::filesystem;
  const std::string prefix = std::to_string(number) + ".";
  // What stays is removed with the folder.
  std::error_code ignored;
  for (fs::directory_iterator file(path_, ignored); file != end(file); file.increment(ignored)) {
    if (file->path().filename().native().starts_with(prefix)) unlink(file->path().c_str());
  }
}

void ShellFolder::remove() {
  fifo_.close();
  unread_.clear();
  if (access(path_.c_str(), F_OK) == 0) remove_tree(path_);
}

}  // namespace tspec::bash
