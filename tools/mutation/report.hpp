// Mutation testing reports: text for the console, and JSON for report viewers.
#pragma once

#include <optional>
#include <string>

#include "base/frame.hpp"
#include "tools/mutation/results.hpp"

namespace tspec::mutation {

struct Score {
  std::size_t killed = 0;
  std::size_t survived = 0;
  std::size_t timed_out = 0;
  std::size_t not_built = 0;
  std::size_t not_covered = 0;
  std::size_t untried = 0;

  void add(const Source& source, const Results& results);
  // Of the mutants that were built or that no test reaches, the share that was killed or timed out.
  std::optional<double> percent() const;
  // "75.0%: 3 killed, 1 survived, ..."
  std::string text() const;
};

Score score_of(const Setup& setup, const Results& results);

// The survivors by file and line, or with `lists_all` every mutant, and then the scores.
std::string render_results(const Setup& setup, const Results& results, bool lists_all,
                           Palette palette);
// Its line before and after the change, each on a line of its own.
std::string render_change(const Mutant& mutant);
// Its verdict, and a diff that `patch -p1` applies in the root.
std::string render_mutant(const Mutant& mutant, const Verdict* verdict, Palette palette);

std::string github_annotations(const Setup& setup, const Results& results, bool are_errors,
                               const std::string& root_in_repository);

// In the format of mutation-testing-elements.
std::string json_report(const Setup& setup, const Results& results);
bool is_json_report(std::string_view text);

}  // namespace tspec::mutation
