#include "tools/mutation/confinement.hpp"

#include <algorithm>
#include <filesystem>

#include "base/linux/namespaces.hpp"
#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

// Many programs keep semaphores there.
constexpr const char* kSharedMemory = "/dev/shm";

}  // namespace

void confine_by_mounts(const Setup& setup, const JobLocation& site) {
  if (!setup.allowances || !site.mounts) return;
  std::vector<std::string> writable = setup.allowances->writable;
  writable.insert(writable.end(), {site.scratch, setup.root});
  const auto is_shared = [](const std::string& path) { return is_under(path, kSharedMemory); };
  if (fs::is_directory(kSharedMemory) && std::ranges::none_of(writable, is_shared)) {
    fs::create_directories(site.own("shm"));
    mount_over(kSharedMemory, site.own("shm"));
    writable.emplace_back(kSharedMemory);
  }
  make_read_only_except(writable);
}

void confine_job(const Setup& setup, const JobLocation& site, std::vector<std::string> folders) {
  if (!setup.allowances) return;
  for (const char* name : {"tmp", "shm", "go-cache", "probes"}) folders.push_back(site.own(name));
  Confinement confinement = *setup.allowances;
  for (const std::string& folder : folders) {
    if (!fs::exists(folder)) fs::create_directories(folder);
    confinement.writable.push_back(folder);
  }
  // A rule must name a port before the test's server has chosen one.
  confinement.ports.merge(unused_ephemeral_ports());
  confine(confinement);
}

JobBounds bounds_of(const Setup& setup, const JobLocation& site) {
  JobBounds bounds{.project = {site.scratch, setup.root}};
  if (setup.allowances) bounds.writable = setup.allowances->writable;
  bounds.writable.push_back(site.scratch);
  if (site.mounts) bounds.writable.push_back(setup.root);
  std::error_code missing;
  if (fs::equivalent(kSharedMemory, site.own("shm"), missing))
    bounds.writable.emplace_back(kSharedMemory);
  return bounds;
}

bool is_denial(std::string_view report, const Setup& setup) {
  if (!setup.allowances) return false;
  const Regex denial(
      R"((?i)^ +\| (?=.*(?:read-only file system|permission denied)).*[ '"‘](/[^\s'"’:,]+))");
  bool is_found = false;
  denial.for_each_match(report, [&](const RegexMatch& match) {
    const std::string path(match.groups[1].value_or(ByteRange()).in(report));
    // A test of such an error names the path itself.
    const bool is_in_test = Regex("= command: .*" + escape_regex(path)).search(report).has_value();
    is_found |= !is_in_test && !is_under(path, setup.root) && !contains(path, "/tspec-mutate-");
  });
  return is_found;
}

std::string confinement_hint(const Setup& setup) {
  if (!setup.allowances) return "";
  return "\nBuilds and tests are confined here: they can write only to the copy and to TMPDIR, "
         "connect only to their own servers, and cannot mount or use sudo. If that is the cause "
         "(\"Read-only file system\", \"Permission denied\"), name the place with ALLOW_WRITE or "
         "the port with ALLOW_CONNECT in the MUTATE block of project.tspec, or pass --unconfined.";
}

}  // namespace tspec::mutation
