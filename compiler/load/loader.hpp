// Reads files and the modules that they USE, each of them once.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/load/disk.hpp"
#include "compiler/load/unit.hpp"

namespace tspec {

class Loader {
 public:
  // Messages show paths relative to `shown_from`. Loaded files are appended to `units`.
  Loader(const Disk& disk, std::filesystem::path shown_from, std::deque<Unit>& units,
         Diagnostics& diagnostics);

  // Each returns null after reporting an error. `wanted_at` is the directive that asked for it.
  const Unit* load_file(const std::filesystem::path& path, UnitKind kind, Span wanted_at = {});
  // A name of the standard library, or a path from `folder`.
  const Unit* load_module(std::string_view name, const std::filesystem::path& folder,
                          Span wanted_at = {});

 private:
  const Unit* load_standard(std::string_view name, Span wanted_at);
  const Unit* known(const std::string& key, Span wanted_at);
  const Unit* add(const std::string& key, Unit fresh);

  const Disk& disk_;
  std::filesystem::path shown_from_;
  std::deque<Unit>& units_;
  Diagnostics& diagnostics_;
  std::map<std::string, const Unit*> loaded_;
  std::vector<const Unit*> loading_;
};

}  // namespace tspec
