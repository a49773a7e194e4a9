#include "base/linux/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/descriptor.hpp"

namespace tspec {
namespace {

// Debian 12's kernel headers end at version 2 of the interface.
struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scopes = 0;
};
struct PortAttributes {
  std::uint64_t access = 0;
  std::uint64_t port = 0;
};
constexpr int kPortRule = 2;
constexpr std::uint64_t kAccessTruncate = 1 << 14;
constexpr std::uint64_t kAccessUnixSocket = 1 << 16;
constexpr std::uint64_t kAccessConnectTcp = 1 << 1;
constexpr std::uint64_t kScopeAbstractSockets = 1 << 0;
constexpr std::uint64_t kScopeSignals = 1 << 1;

constexpr std::uint64_t kAccessToFile =
    LANDLOCK_ACCESS_FS_WRITE_FILE | kAccessTruncate | kAccessUnixSocket;
constexpr std::array kHarmlessDevices = {"/dev/null",    "/dev/zero", "/dev/full", "/dev/random",
                                         "/dev/urandom", "/dev/tty",  "/dev/ptmx", "/dev/pts"};
constexpr std::string_view kCannotConfine = "cannot confine the mutants with Landlock";

long landlock_version() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

RulesetAttributes restrictions_of(long version) {
  RulesetAttributes handled{LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                            LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                            LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                            LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM};
  if (version >= 2) handled.files |= LANDLOCK_ACCESS_FS_REFER;
  if (version >= 3) handled.files |= kAccessTruncate;
  if (version >= 4) handled.network = kAccessConnectTcp;
  if (version >= 6) handled.scopes = kScopeAbstractSockets | kScopeSignals;
  if (version >= 9) handled.files |= kAccessUnixSocket;
  return handled;
}

void allow_path(const Descriptor& ruleset, const std::string& path, std::uint64_t access) {
  const std::string what = "cannot allow writes to " + path;
  const Descriptor place(checked(open(path.c_str(), O_PATH | O_CLOEXEC), what));
  const landlock_path_beneath_attr rule{
      std::filesystem::is_directory(path) ? access : access & kAccessToFile, place.get()};
  checked(static_cast<int>(
              syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0)),
          what);
}

void allow_port(const Descriptor& ruleset, int port) {
  const PortAttributes rule{kAccessConnectTcp, static_cast<std::uint64_t>(port)};
  checked(static_cast<int>(syscall(SYS_landlock_add_rule, ruleset.get(), kPortRule, &rule, 0)),
          kCannotConfine);
}

}  // namespace

LandlockSupport landlock_support() {
  const long version = landlock_version();
  if (version < 1) return LandlockSupport::None;
  return restrictions_of(version).files & kAccessTruncate ? LandlockSupport::AllWrites
                                                          : LandlockSupport::WithoutTruncate;
}

void confine(const Confinement& confinement) {
  const RulesetAttributes handled = restrictions_of(landlock_version());
  const Descriptor ruleset(
      checked(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)),
              kCannotConfine));
  for (const char* device : kHarmlessDevices) {
    if (access(device, F_OK) == 0) allow_path(ruleset, device, handled.files & kAccessToFile);
  }
  for (const std::string& path : confinement.writable) allow_path(ruleset, path, handled.files);
  if (handled.network != 0) {
    for (const int port : confinement.ports) allow_port(ruleset, port);
  }
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), kCannotConfine);
  checked(static_cast<int>(syscall(SYS_landlock_restrict_self, ruleset.get(), 0)), kCannotConfine);
}

std::set<int> unused_ephemeral_ports() {
  int first = 32768;
  int last = 60999;
  std::ifstream("/proc/sys/net/ipv4/ip_local_port_range") >> first >> last;
  std::set<int> ports;
  for (int port = first; port <= last; ++port) ports.insert(ports.end(), port);
  constexpr std::string_view kListening = "0A";
  for (const char* path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream table(path);
    for (std::string line; std::getline(table, line);) {
      std::string number;
      std::string local;
      std::string remote;
      std::string state;
      std::istringstream(line) >> number >> local >> remote >> state;
      if (state == kListening)
        ports.erase(std::stoi(local.substr(local.find(':') + 1), nullptr, 16));
    }
  }
  return ports;
}

}  // namespace tspec
