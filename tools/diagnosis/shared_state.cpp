#include "tools/diagnosis/shared_state.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/files.hpp"
#include "runtime/plan/operations.hpp"

namespace tspec::diagnosis {
namespace {

namespace fs = std::filesystem;
using enum Input::Kind;

std::string subject_of(const std::string& root, const fs::path& path) {
  return lies_in(path, root) ? path.lexically_relative(root) : path;
}

// To list a folder, or to find that it is missing, is to use what comes into it.
bool uses(const std::string& root, const Footprint& footprint, const fs::path& path) {
  const auto has = [&](Input::Kind kind, const fs::path& place) {
    return footprint.inputs.contains({kind, subject_of(root, place)});
  };
  return footprint.writes.contains(path) || has(File, path) || has(Status, path) ||
         has(Entry, path) || has(Folder, path.parent_path());
}

}  // namespace

std::vector<std::string> shared_between(const std::string& root, const SeenTest& one,
                                        const SeenTest& other) {
  std::set<std::string> shared;
  for (const auto& [a, b] :
       {std::pair(&one.footprint, &other.footprint), std::pair(&other.footprint, &one.footprint)}) {
    for (const std::string& path : std::views::keys(a->writes)) {
      if (uses(root, *b, path)) shared.insert("the file " + subject_of(root, path));
    }
    for (const std::string& address : a->addresses) {
      if (b->addresses.contains(address) || b->peers.contains(address)) shared.insert(address);
    }
    for (const std::string& peer : a->peers) {
      if (b->peers.contains(peer) && !a->servers.contains(peer)) shared.insert(peer);
    }
  }
  const auto others_services = services_needed_by({other.test->procedure});
  for (const Procedure* service : services_needed_by({one.test->procedure})) {
    if (std::ranges::count(others_services, service) > 0)
      shared.insert("the service " + service->name);
  }
  return {shared.begin(), shared.end()};
}

Leftovers::Leftovers(std::string root, const Footprint& victim)
    : root_(std::move(root)), victim_(victim) {
  constexpr std::uintmax_t kLargestCopy = 4 << 20;
  const auto copy = [&](const std::string& path) {
    std::error_code unreadable;
    const fs::file_status status = fs::symlink_status(path, unreadable);
    if (!fs::is_regular_file(status)) return;
    std::string bytes = read_or_empty(path, kLargestCopy);
    if (bytes.size() == fs::file_size(path, unreadable))
      copies_[path] = {std::move(bytes), static_cast<int>(status.permissions())};
  };
  for (const Input& input : std::views::keys(victim.inputs)) {
    if (input.kind <= Entry) copy(path_from(root_, input.subject));
  }
  for (const auto& [path, is_new] : victim.writes) {
    if (!is_new) copy(path);
  }
  expect_writes_of(victim);
}

void Leftovers::expect_writes_of(const Footprint& writer) {
  // Then a new file may be that one under another name.
  const bool has_removed_original = std::ranges::any_of(writer.writes, [&](const auto& write) {
    std::error_code missing;
    return !write.second && !copies_.contains(write.first) &&
           !fs::exists(fs::symlink_status(write.first, missing));
  });
  for (const auto& [path, is_new] : writer.writes) {
    const auto folder = written_.find(fs::path(path).parent_path());
    const bool is_in_new_folder = folder != written_.end() && folder->second;
    if (is_in_new_folder || uses(root_, victim_, path))
      written_[path] |= is_new && !copies_.contains(path) && !has_removed_original;
  }
}

void Leftovers::undo() const {
  for (const auto& [path, is_new] : std::views::reverse(written_)) {
    std::error_code stays;
    if (is_new) fs::remove(path, stays);
  }
  for (const std::string& path : std::views::keys(written_)) {
    const auto copy = copies_.find(path);
    if (copy == copies_.end()) continue;
    const auto& [bytes, mode] = copy->second;
    if (!fs::exists(path)) {
      create_file(path, bytes, mode);
    } else if (fs::file_size(path) != bytes.size() || read_or_empty(path, bytes.size()) != bytes) {
      replace_file(path, bytes);
    }
  }
}

}  // namespace tspec::diagnosis
