#include "runtime/attempt/expected_files.hpp"

#include <thread>

#include "base/files.hpp"
#include "base/linux/system.hpp"

namespace tspec {

void ExpectedFiles::begin_command() {
  command_ = {file_clock_now()};
  if (test_.time == Time{}) test_ = command_;
}

void ExpectedFiles::note(const std::string& path) {
  const auto last_change = time_of_last_change(path);
  command_.last_changes[path] = last_change;
  if (!test_.has_changed(path) || test_.time == command_.time)
    test_.last_changes.try_emplace(path, last_change);
  // A second change within the same tick would get the same stamp.
  while (last_change == file_clock_now()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool ExpectedFiles::changed_during_test(const std::string& path) const {
  return test_.has_changed(path);
}

bool ExpectedFiles::changed_during_command(const std::string& path) const {
  return command_.has_changed(path);
}

bool ExpectedFiles::Baseline::has_changed(const std::string& path) const {
  const auto last_change = time_of_last_change(path);
  const auto noted = last_changes.find(path);
  if (noted != last_changes.end()) return noted->second != last_change;
  // The path came from the command's output. A stamp in the future is another machine's clock.
  return last_change >= time && last_change <= std::chrono::system_clock::now();
}

}  // namespace tspec
