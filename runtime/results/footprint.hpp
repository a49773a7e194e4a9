// What an attempt was seen to touch outside its own folders.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace tspec {

// Something that a verdict may depend on. The cache stores these numbers.
struct Input {
  enum class Kind : std::uint8_t {
    File,          // its mode, extended attributes and contents
    Status,        // of a file that was not read: its mode, size and time
    Time,          // of a file that was read, a folder or a link; no other checkout has it
    Entry,         // whether it is there, its mode, and where it leads
    Folder,        // the names in it
    Setting,       // of the kernel
    AboveRoot,     // which of the folders above the root hold this name
    RootPath,      // the test has left the root by "..", so its place matters
    Variable,      // a name, or a pattern of names
    DefaultValue,  // of a variable that every test gets; of all the rest if the subject is empty
    Glob,
    Declared,     // the patterns of an INPUTS, each ended by a NUL
    Fingerprint,  // the directive
    Today,
    Commit,
    Kernel,
    Surroundings,  // limits, processors, and odd characters in the paths of the test's folders
  };

  Kind kind = Kind::File;
  std::string subject;  // a path under the root is relative to it

  auto operator<=>(const Input&) const = default;
};

// Why a pass cannot be reused.
struct Doubt {
  std::string reason;  // empty if there is none
  std::string detail;
};

struct Footprint {
  bool is_observed = false;
  std::map<Input, std::string> inputs;  // each with its state when it was first used
  std::set<std::string> writes;         // absolute paths
  std::set<std::string> addresses;      // that it tried to take
  std::set<std::string> servers;        // those at which it was listening
  std::set<std::string> peers;          // the addresses, devices and the like that it talked to
  Doubt doubt;
};

}  // namespace tspec
