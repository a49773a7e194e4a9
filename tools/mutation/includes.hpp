// Which C and C++ files include which, going by the files' names alone.
#pragma once

#include <map>
#include <set>
#include <string>

#include "tools/mutation/copies/tree.hpp"

namespace tspec::mutation {

bool is_c_family(const std::string& path);

class Includes {
 public:
  Includes(const std::string& top, const Listing& listing);

  // The files that include `path`, directly or transitively.
  std::set<std::string> includers_of(const std::string& path) const;

 private:
  std::multimap<std::string, std::string> includers_;  // by the name that they include
};

}  // namespace tspec::mutation
