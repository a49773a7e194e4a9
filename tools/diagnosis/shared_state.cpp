#include "tools/diagnosis/shared_state.hpp"

#include <algorithm>
#include <filesystem>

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
    for (const std::string& path : a->writes) {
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

}  // namespace tspec::diagnosis
