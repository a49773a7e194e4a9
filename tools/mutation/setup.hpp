// The inputs of a mutation run: the sources, and the tests that should detect their mutants.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/scheduling/executor.hpp"
#include "tools/mutation/copies/redirection.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

struct Source {
  std::unique_ptr<SourceFile> file;  // named by its symlink-free path from the root
  Language language = Language::Shell;
  std::vector<Mutant> mutants;
  std::vector<std::size_t> tests;  // the tests that it affects, as indices into the plan
  std::string key;                 // a digest of their ids, settings and variables

  const std::string& path() const { return file->name(); }
};

struct Setup {
  std::string root;
  std::vector<Source> sources;
  Plan plan;
  // The same tests, compiled from a copy.
  std::function<Plan(const Relocation&)> compile_in_copy;
  // One per test. A test whose `instead` is set is included only for its BUILD.
  std::vector<Treatment> treatments;
  AttemptOptions attempt;
  std::int64_t memory_limit = 0;
  // Whether a change to this path from the root affects any test of the source.
  std::function<bool(const Source&, const std::string&)> depends_on;
  std::vector<std::string> suite_files;  // with their modules and expected files
};

}  // namespace tspec::mutation
