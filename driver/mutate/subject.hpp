// Works out which sources to mutate and the tests for each, from the project and the command line.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/program.hpp"
#include "driver/mutate/test_digests.hpp"
#include "driver/workspace.hpp"
#include "tools/mutation/results.hpp"

namespace tspec {

struct MutationSettings;

// The project root of the current directory, or else of the first file, or else that directory.
std::string mutation_root(const std::vector<std::string>& files);

// Its functions throw UserError.
class MutationSubject {
 public:
  MutationSubject(InputOptions inputs, ProfileOptions profile, const std::string& root,
                  Notices& notices, Workspace::Warnings warnings);
  MutationSubject(const MutationSubject&) = delete;

  // As paths from the root: these files, or else the SOURCES.
  std::set<std::string> sources(const std::vector<std::string>& files) const;

  const mutation::Invocation& invocation() const { return invocation_; }
  // The result is valid while this object lives. Its keys are computed as for `stored`.
  mutation::Setup setup(const std::set<std::string>& sources, const mutation::Results& stored);
  // What the project's ALLOW_WRITE and ALLOW_CONNECT name.
  Confinement allowances() const;

 private:
  std::string source_path(const std::filesystem::path& file) const;
  std::vector<const Test*> choose_tests() const;
  std::vector<Treatment> treatments(const Plan& plan) const;
  mutation::Source read_source(const std::string& path, mutation::Setup& setup) const;
  void choose_tests_of(mutation::Source& source, const mutation::Setup& setup,
                       const mutation::Results& stored, const TestDigests& digests) const;
  Plan compile_in_copy(const mutation::Relocation& relocation, const Plan& plan);

  InputOptions options_;
  ProfileOptions profile_;
  std::string root_;
  Workspace workspace_;
  const MutationSettings& settings_;
  mutation::Invocation invocation_;
  std::optional<Workspace> in_copy_;
};

// What a test reads outside the root, by query: "env CASES", "today ", "file /etc/cases".
std::map<std::string, std::string> outside_facts(const Program& program,
                                                 const Declaration& declaration,
                                                 const std::string& root);

}  // namespace tspec
