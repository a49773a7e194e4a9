// Implements `tspec mutate run`, `results` and `show`. Every function throws UserError.
#pragma once

#include "driver/mutate/subject.hpp"
#include "tools/mutation/campaign.hpp"

namespace tspec {

struct MutantSelection {
  std::vector<std::string> files;
  std::optional<std::string> changed;  // a commit, or kDefaultBranch
};

struct MutateRequest {
  MutantSelection mutants;
  InputOptions inputs;
  ProfileOptions profile;
  std::size_t jobs = 0;  // 0 is the usable cores
  bool fresh = false;
  bool no_mount = false;
  bool all_tests = false;
  bool unconfined = false;
};

// The mutants of some files, and their results so far.
class Mutation {
 public:
  // For testing the mutants that have no result yet.
  Mutation(const MutateRequest& request, Notices& notices);
  // For reading the stored results, with the project as their run saw it.
  Mutation(const MutantSelection& selection, Notices& notices);

  // Requires the first constructor. Returns early after an interrupt.
  void run(mutation::CampaignObserver& observer);
  // Finds a mutant by its id, or by a prefix of it.
  const mutation::Mutant& find(const std::string& id) const;

  // The undetected mutants, if this is a job of GitHub Actions.
  std::string ci_annotations(bool are_errors) const;

  mutation::Setup setup;
  mutation::Results results;
  std::vector<std::string>
      unparsed_changes;  // where --changed has found lines that it cannot judge

 private:
  void load_for_run(Notices& notices);
  void drop_stale(Notices& notices);

  std::string root_;
  mutation::ResultsFile file_{root_};
  std::optional<MutationSubject> subject_;
  mutation::CampaignOptions options_;
};

// Refuses a report path that would overwrite a source, as in `tspec mutate run --json parse.c`.
void require_mutation_report_path(const std::string& path);

}  // namespace tspec
