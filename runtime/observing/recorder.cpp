#include "runtime/observing/recorder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/files.hpp"
#include "base/linux/special_paths.hpp"
#include "base/strings.hpp"
#include "runtime/observing/interpreter.hpp"
#include "runtime/observing/path_states.hpp"

namespace tspec {
namespace {

using Kind = Access::Kind;

constexpr std::size_t kMostPaths = 100'000;
constexpr int kMostLinks = 40;  // as for the kernel

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

// Afterwards, any write to the file changes its times.
void await_next_tick(const struct stat& status) {
  while (is_too_fresh(status)) std::this_thread::sleep_for(std::chrono::microseconds(500));
}

}  // namespace

void Recorder::doubt(std::string reason, std::string detail) {
  if (footprint.doubt.reason.empty()) footprint.doubt = {std::move(reason), std::move(detail)};
}

void Recorder::see(const Access& access) {
  const std::string& subject = access.subject;
  if (access.kind == Kind::Link) {
    has_link_out_ |= subject.starts_with('/') || contains(subject, "..");
  } else if (access.kind == Kind::Escape) {
    doubt(subject);
  } else if (access.kind == Kind::Sandbox) {
    has_seen_sandbox = true;
  } else if (!subject.starts_with('/')) {
    note_server(access);
  } else if (access.kind == Kind::Run || !stays_in_new_folders(subject)) {
    has_left_new_folders_ |= access.kind == Kind::Enter;
    see_path(access);
  }
}

void Recorder::finish() {
  auto& inputs = footprint.inputs;
  for (const std::string& path : opened_for_update_) {
    const auto seen = inputs.find(path_input(root_, Input::Kind::File, path));
    if (seen != inputs.end() && state_of_path(root_, seen->first) != seen->second)
      footprint.writes.insert(path);
  }
  // Whoever has opened a file can ask for its time, unseen. But a search for a program examines it,
  // and one that is built again to the same bytes is the same.
  for (const auto& [input, state] : std::map(inputs)) {
    if (input.kind != Input::Kind::File) continue;
    inputs.erase({Input::Kind::Status, input.subject});
    if (!programs_.contains(path_from(root_, input.subject)))
      note({Input::Kind::Time, input.subject});
  }
}

void Recorder::note_server(const Access& access) {
  if (access.kind == Kind::Bind) {
    footprint.addresses.insert(access.subject);
  } else if (access.kind != Kind::Listen) {
    footprint.peers.insert(access.subject);
  } else if (!access.subject.empty()) {
    footprint.servers.insert(access.subject);
  } else {
    footprint.servers.insert(footprint.addresses.begin(), footprint.addresses.end());
  }
}

bool Recorder::stays_in_new_folders(std::string_view path) const {
  return !has_link_out_ && !contains(path, "/..") &&
         std::ranges::any_of(new_folders_,
                             [&](const std::string& folder) { return is_within(path, folder); });
}

void Recorder::note(Input input) {
  if (footprint.inputs.size() >= kMostPaths) return doubt("it used over 100,000 paths");
  const auto [entry, is_new] = footprint.inputs.try_emplace(std::move(input));
  if (is_new) entry->second = state_of_path(root_, entry->first);
}

void Recorder::note(Input::Kind kind, const std::string& path) {
  if (is_within(path, scratch_) || class_of_path(path) == PathClass::Transient) return;
  // The folders above the root and the scratch folder are others in another checkout.
  const bool is_on_the_way = is_within(root_, path) || is_within(scratch_, path);
  if (!is_on_the_way || kind == Input::Kind::Folder)
    note(path_input(root_, kind, path.empty() ? "/" : path));
}

// A search upwards from the root would meet other folders in another checkout.
void Recorder::note_passage(const std::string& path) {
  const std::string folder = parent_of(path);
  if (!folder.empty() && folder != root_ && is_within(root_, folder) && !is_within(root_, path) &&
      !is_within(scratch_, path))
    note({Input::Kind::AboveRoot, path.substr(folder.size() + 1)});
}

void Recorder::leave_folder(std::string& path) {
  if (path == root_) note({Input::Kind::RootPath});
  path = parent_of(path);
}

// Gives the target, if the place is a link to be followed.
std::string Recorder::step_into(Place& place, bool follows_link) {
  const std::string& path = place.path;
  if (const auto known = passed_.find(path); known != passed_.end() && follows_link) {
    place.status.st_mode = known->second.empty() ? S_IFDIR : S_IFLNK;
    return known->second;
  }
  note_passage(path);
  if (lstat(path.c_str(), &place.status) != 0) place.status = {};
  const bool is_link = S_ISLNK(place.status.st_mode) && follows_link;
  if (!is_link && !S_ISDIR(place.status.st_mode)) return "";
  std::error_code gone;
  std::string target = is_link ? std::filesystem::read_symlink(path, gone).native() : "";
  if (is_link && gone) place.status = {};
  if (is_within(path, scratch_) || class_of_path(path) == PathClass::Transient) return target;
  note(Input::Kind::Entry, path);
  return passed_[path] = target;
}

// Nothing if it leads to no file, as for a pipe's descriptor.
std::optional<Recorder::Place> Recorder::resolve(const Access& access) {
  Place place{.status = {.st_mode = S_IFDIR}};
  std::string text = access.subject;
  std::size_t at = 0;
  for (int links = 0; (at = text.find_first_not_of('/', at)) != std::string::npos;) {
    const std::size_t end = std::min(text.find('/', at), text.size());
    const std::string_view name = std::string_view(text).substr(at, end - at);
    at = end;
    if (name == "..") leave_folder(place.path);
    if (name == "." || name == "..") continue;
    place.path.append("/").append(name);
    if (is_link_to_self(place.path))
      place.path = fmt::format("{}/{}", parent_of(place.path), access.thread);
    place.is_last_part = text.find_first_not_of('/', end) == std::string::npos;
    const std::string target = step_into(place, access.follows_link || end < text.size());
    if (target.empty() && !S_ISDIR(place.status.st_mode)) break;
    if (target.empty()) continue;
    const bool is_nameless = class_of_path(place.path) == PathClass::Transient &&
                             (!target.starts_with('/') || target.ends_with(" (deleted)"));
    if (is_nameless || ++links > kMostLinks) return std::nullopt;
    place.path = target.starts_with('/') ? "" : parent_of(place.path);
    place.status.st_mode = S_IFDIR;
    text = target + text.substr(std::exchange(at, 0));
  }
  return place;
}

// One that is bound to fail only learns something about the path.
bool Recorder::is_write(const Access& access, const Place& place) const {
  const auto may_write = [](const std::string& path) { return ::access(path.c_str(), W_OK) == 0; };
  if (!place.is_last_part) return false;
  if (!place.exists()) {
    return (access.may_create || access.kind == Kind::Bind) &&
           may_write(parent_of(place.path) + "/");
  }
  return access.kind == Kind::Change || access.kind == Kind::Move ||
         (access.kind == Kind::Write && S_ISREG(place.status.st_mode) && may_write(place.path));
}

void Recorder::see_path(const Access& access) {
  const std::optional<Place> place = resolve(access);
  if (!place) return;
  if (access.kind == Kind::Run && place->is_last_part && S_ISREG(place->status.st_mode))
    note_program(access, *place);
  if (is_within(place->path, scratch_)) {
    // It may bring a link from a service's folder.
    has_link_out_ |= access.kind == Kind::Move && !stays_in_new_folders(place->path);
  } else if (class_of_path(place->path) == PathClass::Transient) {
    return;
  } else if (!is_write(access, *place)) {
    note_use(place->is_last_part && place->exists() ? access.kind : Kind::Look, *place);
  } else if (footprint.writes.size() < kMostPaths) {
    if (originals) originals->keep(place->path, access.kind == Kind::Move);
    footprint.writes.insert(place->path);
  }
}

void Recorder::note_use(Access::Kind kind, const Place& place) {
  const mode_t mode = place.status.st_mode;
  const bool is_opened = kind == Kind::Read || kind == Kind::Update || kind == Kind::Run ||
                         kind == Kind::Write || kind == Kind::Connect;
  const bool is_setting = class_of_path(place.path) == PathClass::Setting;
  // After it has missed a library, the dynamic linker asks only whether the folder is there.
  if (mode == 0 && contains(place.path, ".so")) library_folders_.insert(parent_of(place.path));
  const bool shows_time =
      kind == Kind::Read || (kind == Kind::Examine && library_folders_.erase(place.path) == 0);
  if (shows_time && !is_setting && (S_ISDIR(mode) || S_ISLNK(mode)))
    note(Input::Kind::Time, place.path);
  if (S_ISDIR(mode)) {
    if (kind == Kind::Read) note(Input::Kind::Folder, place.path);
  } else if (is_setting) {
    note(is_opened ? Input::Kind::Setting : Input::Kind::Entry, place.path);
  } else if (S_ISREG(mode) && is_opened) {
    if (kind == Kind::Update && opened_for_update_.insert(place.path).second && originals)
      originals->keep(place.path, false);
    await_next_tick(place.status);
    note(Input::Kind::File, place.path);
  } else if (S_ISREG(mode)) {
    note(kind == Kind::Examine ? Input::Kind::Status : Input::Kind::Entry, place.path);
  } else {
    note(Input::Kind::Entry, place.path);
    if (is_opened && !S_ISLNK(mode)) footprint.peers.insert(place.path);
  }
}

void Recorder::note_program(const Access& access, const Place& place) {
  if (!(place.status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH))) return;
  // One in the scratch folder may be another the next time. Meanwhile this ends a circle.
  if (!programs_.insert(place.path).second) return;
  if (is_privileged_program(place.path)) {
    has_run_privileged_program = true;
    doubt("it ran a set-uid program", place.path);
  }
  const std::optional<std::string> interpreter = interpreter_of(place.path);
  if (interpreter && interpreter->starts_with('/')) {
    see_path({Kind::Run, *interpreter, true, false, access.thread});
  } else if (interpreter != "") {
    doubt("it ran a program whose interpreter is unknown", place.path);
  }
  if (is_within(place.path, scratch_)) programs_.erase(place.path);
}

}  // namespace tspec
