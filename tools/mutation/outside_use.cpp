#include "tools/mutation/outside_use.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/linux/special_paths.hpp"
#include "base/strings.hpp"
#include "runtime/observing/interpreter.hpp"
#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

// Each is looked at again whenever results are loaded.
constexpr std::size_t kMostOutsideFiles = 20'000;

bool is_under_any(std::string_view path, const auto& folders) {
  return std::ranges::any_of(folders, [&](const auto& folder) { return is_under(path, folder); });
}

// These change with each run of the user's own, and their tools do without them.
bool is_tool_cache(std::string_view path) {
  return contains(path, "/__pycache__") || contains(path, "/ccache/") ||
         contains(path, "/.ccache/");
}

bool is_process_or_harmless_device(std::string_view path) {
  return names_descriptor(path) ||
         (class_of_path(path) == PathClass::Transient && !is_under(path, "/dev/shm"));
}

// The last link is followed even if it leads nowhere, since a write makes that file.
std::string target_of(fs::path path, bool follows_link) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks; ++links) {
    if (!path.has_filename()) path = path.parent_path();
    path = fs::weakly_canonical(path.parent_path(), ignored) / path.filename();
    if (!follows_link || !fs::is_symlink(path, ignored)) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path.lexically_normal();
}

// Landlock leaves this call alone, and a read-only mount is its last objection.
bool has_right_to_write(const fs::path& path) {
  return access(path.c_str(), W_OK) == 0 || errno == EROFS;
}

bool could_succeed_unconfined(const Access& access, const fs::path& target) {
  using enum Access::Kind;
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(target, missing);
  if (!fs::exists(status))
    return (access.may_create || access.kind == Bind) && has_right_to_write(target.parent_path());
  if (access.kind == Write || access.kind == Update)
    return !fs::is_directory(status) && has_right_to_write(target);
  return (access.kind == Change || access.kind == Move) &&
         (has_right_to_write(target) || has_right_to_write(target.parent_path()));
}

}  // namespace

void OutsideListener::see(const Access& access) {
  using enum Access::Kind;
  const std::string& path = access.subject;
  if (!path.starts_with('/') || is_process_or_harmless_device(path)) return;
  switch (access.kind) {
    case Run: return see_program(path);
    case Update:
    case Write:
    case Create:
    case Change:
    case Move:
    case Bind: return see_write(access);
    case Look:
    case Examine:
    case Read: break;
    default: return;
  }
  if (use_.files.size() >= kMostOutsideFiles || !seen_files_.insert(path).second) return;
  const std::string target = target_of(path, true);
  if (is_under_any(target, bounds_.writable) || is_tool_cache(target)) return;
  if (std::string name = outside_name(path, target); !name.empty())
    use_.files.insert(std::move(name));
}

// The name that was used shows if a link is turned to another file.
std::string OutsideListener::outside_name(const std::string& path,
                                          const std::string& target) const {
  if (is_under_any(target, bounds_.project) || class_of_path(target) != PathClass::Stored)
    return "";
  return is_under_any(path, bounds_.project) ? target : path;
}

void OutsideListener::see_program(const std::string& path) {
  if (!seen_programs_.insert(path).second) return;
  if (std::string name = outside_name(path, target_of(path, true)); !name.empty())
    use_.programs.insert(std::move(name));
  if (const auto interpreter = interpreter_of(path); interpreter && interpreter->starts_with('/'))
    see_program(*interpreter);
}

void OutsideListener::see_write(const Access& access) {
  const std::string target = target_of(access.subject, access.follows_link);
  if (!is_under_any(target, bounds_.writable) && !is_process_or_harmless_device(target) &&
      !is_tool_cache(target) && could_succeed_unconfined(access, target))
    use_.writes.insert(target);
}

OutsideUse OutsideListener::take() {
  std::erase_if(use_.files, [&](const std::string& path) {
    return !use_.writes.empty() && use_.writes.contains(target_of(path, true));
  });
  return std::exchange(use_, {});
}

}  // namespace tspec::mutation
