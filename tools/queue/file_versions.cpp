#include "tools/queue/file_versions.hpp"

#include <algorithm>
#include <set>

namespace tspec::queue {
namespace {

using DigestsByUse = std::map<FileVersion::Use, std::set<std::string>>;

bool agree(DigestsByUse& digests) {
  using enum FileVersion::Use;
  if (digests.contains(Excused) || !digests.contains(Read)) return true;
  if (digests.contains(Written)) return std::ranges::includes(digests[Written], digests[Read]);
  digests[Read].merge(digests[None]);
  return digests[Read].size() == 1;
}

}  // namespace

std::vector<std::string> differing_files(const std::vector<FileVersions>& jobs) {
  std::map<std::string, DigestsByUse> files;
  for (const FileVersions& job : jobs) {
    for (const auto& [name, version] : job) files[name][version.use].insert(version.digest);
  }
  std::vector<std::string> names;
  for (auto& [name, digests] : files) {
    if (!agree(digests)) names.push_back(name);
  }
  return names;
}

}  // namespace tspec::queue
