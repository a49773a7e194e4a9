// The inputs of a mutation run: the sources, and the tests that should detect their mutants.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/linux/landlock.hpp"
#include "runtime/scheduling/executor.hpp"
#include "tools/mutation/copies/redirection.hpp"
#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

struct Source {
  std::unique_ptr<SourceFile> file;  // named by its symlink-free path from the root
  Language language = Language::Shell;
  std::vector<Mutant> mutants;
  std::vector<std::size_t> tests;  // the tests that it affects, as indices into the plan
  std::string key;                 // a digest of their options, variables and builds
  std::map<std::string, std::string> test_digests;  // of their definitions, by visible() id
  std::vector<Span> unparsed;

  const std::string& path() const { return file->name(); }
};

struct Setup {
  std::string root;
  std::vector<Source> sources;
  std::map<std::string, CodeDigest> code;  // of each source that was read, by path
  Plan plan;
  // The same tests, compiled from a copy.
  std::function<Plan(const Relocation&)> compile_in_copy;
  // One per test. A test whose `instead` is set is included only for its BUILD.
  std::vector<Treatment> treatments;
  AttemptOptions attempt;
  std::int64_t memory_limit = 0;
  // Whether a change to this path from the root affects any test of the source.
  std::function<bool(const Source&, const std::string&)> depends_on;
  // Whether it is a suite, a module or an expected file.
  std::function<bool(const std::string&)> defines_tests;
  // Whether tspec has written the file at this absolute path.
  std::function<bool(const std::string&)> is_report;
  // By suite, the files that it names, such as expected files.
  std::map<const SourceFile*, std::set<std::string>> named_files;
  // What mutants may use besides their own folders and ports. Nothing if they are unconfined.
  std::optional<Confinement> allowances;
};

}  // namespace tspec::mutation
