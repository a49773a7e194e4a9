// The names of suites, and which suites a suite EXTENDS.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/context.hpp"

namespace tspec {

class SuiteIndex {
 public:
  SuiteIndex(Context& context, std::vector<const Unit*> selected);

  std::string name_of(const Unit& unit) const;
  // Includes suites that were not selected.
  bool has_suite(const std::string& name) const;

  // The suites that `unit` extends, farthest first, then `unit` itself.
  std::vector<const Unit*> lineage(const Unit& unit);

 private:
  void add_names(const Unit& unit);
  const Unit* find_base(const Directive& extends, const Unit& heir);
  std::vector<const Unit*> named(const std::string& name, const Unit& heir) const;
  bool could_be_named(const std::filesystem::path& path, const std::string& name) const;
  void load_neighbours(const std::string& name);
  std::string path_name(const std::filesystem::path& path) const;

  Context& context_;
  std::vector<const Unit*> known_;
  std::multimap<std::string, const Unit*> by_name_;
  // By stem, the suites that a search of the root finds.
  std::map<std::string, std::set<std::filesystem::path>> listed_;
};

}  // namespace tspec
