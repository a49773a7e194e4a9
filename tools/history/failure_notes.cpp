#include "tools/history/failure_notes.hpp"

#include <algorithm>
#include <filesystem>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/state_folder.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "failed-";

std::string short_digest(const std::string& text) { return Digest().add(text).hex().substr(0, 32); }

std::string name_of(const std::string& test) { return std::string(kPrefix) + short_digest(test); }

// It, or else the nearest folder above it that exists.
bool is_writable(fs::path folder) {
  std::error_code unreadable;
  while (!fs::exists(folder, unreadable) && folder.has_relative_path())
    folder = folder.parent_path();
  return !refuses_writing(folder);
}

}  // namespace

FailureNotes::FailureNotes(const std::string& root) : folders_{state_folder(root)} {
  if (const auto cache = user_cache_folder())
    folders_.push_back(*cache + "/failures/" + short_digest(root));
  for (const std::string& folder : folders_) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
      const std::string name = entry.path().filename();
      if (name.starts_with(kPrefix)) names_.insert(name);
    }
  }
}

bool FailureNotes::can_write() const { return std::ranges::any_of(folders_, is_writable); }

bool FailureNotes::has(const std::string& test) const { return names_.contains(name_of(test)); }

bool FailureNotes::add(const std::string& test) {
  const std::string name = name_of(test);
  const auto write_to = [&](const std::string& folder) {
    try {
      if (!is_writable(folder)) return false;
      create_file(folder + "/" + name, "", 0644);
      return true;
    } catch (const std::system_error& error) {
      return error.code() == std::errc::file_exists && fs::is_directory(folder);
    }
  };
  if (!names_.contains(name) && std::ranges::none_of(folders_, write_to)) return false;
  names_.insert(name);
  return true;
}

void FailureNotes::remove(const std::string& test) {
  const std::string name = name_of(test);
  if (names_.erase(name) == 0) return;
  // A note that stays only makes --last-failed run a test too many.
  std::error_code stays;
  for (const std::string& folder : folders_) fs::remove(fs::path(folder) / name, stays);
}

}  // namespace tspec
