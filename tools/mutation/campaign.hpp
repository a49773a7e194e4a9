// Tries the mutants that have no verdict yet. The campaign owns the results; jobs run the tests.
#pragma once

#include "tools/mutation/results.hpp"

namespace tspec::mutation {

class CampaignObserver {
 public:
  virtual ~CampaignObserver() = default;

  // These two are called about ten times a second.
  virtual void busy_with(std::string_view step) = 0;
  virtual void trying_mutants(std::size_t left) = 0;
  virtual void note(const std::string& message) = 0;
  virtual void warn(const std::string& message) = 0;
};

struct CampaignOptions {
  std::size_t jobs = 1;
  bool mounts = true;
  bool selects_tests = true;  // only those that reach a mutant
};

// Returns early after an interrupt. Throws std::runtime_error if the verdicts could not be trusted.
void run_campaign(const Setup& setup, const CampaignOptions& options, Results& results,
                  ResultsFile& file, CampaignObserver& observer);

}  // namespace tspec::mutation
