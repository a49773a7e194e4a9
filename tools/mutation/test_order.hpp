// Which tests to try on a mutant, in which order, and how far to trust each.
#pragma once

#include "tools/mutation/orders.hpp"
#include "tools/mutation/results.hpp"

namespace tspec::mutation {

class TestOrder {
 public:
  // `clean` is the reply to a Prepare.
  TestOrder(const Setup& setup, const Results& results, const Reply& clean);

  // Likeliest killer first. Empty if no test is fit to judge the source.
  std::vector<CandidateTest> of(std::size_t source, std::size_t mutant) const;
  const std::string& id_of(std::size_t test) const { return ids_[test]; }

  void note_kill(std::size_t source, const std::string& test);
  void note_pass(std::size_t test) { ++passes_[test]; }
  // Marks a test as flaky under a mutant. False if it was already marked.
  bool note_flaky(std::size_t test) { return flaky_with_mutant_.insert(test).second; }
  bool is_flaky(const std::string& test) const;

 private:
  CandidateTest trust(std::size_t test, double share_of_time) const;

  const Setup& setup_;
  const Results& results_;
  std::map<std::size_t, double> seconds_;
  double build_seconds_;
  std::vector<std::string> ids_;
  std::map<std::string, std::size_t> kills_;                       // in this run
  std::vector<std::map<std::string, std::size_t>> kills_in_file_;  // by source
  std::vector<std::size_t> passes_;  // by test, with any mutant or none
  std::set<std::size_t> flaky_with_mutant_;
};

}  // namespace tspec::mutation
