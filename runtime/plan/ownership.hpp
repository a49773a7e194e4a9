// Which files each suite depends on, for selecting suites by changed files.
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
  // The suite file, project file, modules and expected files, relative to the root.
  std::set<std::string> own_files;
  // Files that its tests read, such as INPUTS. A change to one selects the suite, but the suite
  // does not own it as with PATHS: other suites may depend on it too.
  std::vector<Component> used_files;
};

struct Ownership {
  std::deque<Component> components;
  std::map<const SourceFile*, SuiteClaims> suites;
  std::vector<std::string> unclaimed_ok;
  // The absolute paths that directives name, each with whether that is as a golden folder.
  std::set<std::pair<std::string, bool>> named_paths;
};

}  // namespace tspec
