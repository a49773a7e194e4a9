// Which files each suite depends on.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace tspec {

// A COMPONENT, or a suite's PATHS. Its exclusions also hold for its parts.
struct Component {
  std::string name;  // empty for a suite's
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  std::vector<const Component*> parts;
};

struct SuiteClaims {
  bool has_paths = false;
  Component paths;
  // Itself, its project, its modules and its expected files, as paths from the root.
  std::set<std::string> own_files;
  // What its tests read, such as INPUTS. A change there selects the suite, but is no claim: other
  // suites may depend on the file too.
  std::vector<Component> used_files;
};

struct Ownership {
  std::deque<Component> components;
  std::map<const SourceFile*, SuiteClaims> suites;
  std::vector<std::string> unclaimed_ok;
};

}  // namespace tspec
