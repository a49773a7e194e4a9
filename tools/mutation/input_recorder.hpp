// Notes in a source's results which files they rest on, so that an edit drops the right ones.
#pragma once

#include <set>
#include <string>

#include "tools/mutation/inputs.hpp"
#include "tools/mutation/orders.hpp"
#include "tools/mutation/results.hpp"

namespace tspec::mutation {

class InputRecorder {
 public:
  // `copy` is the root as it was when the run began.
  InputRecorder(const Setup& setup, const std::string& copy)
      : setup_(setup), copied_(copy, setup.root), outside_(setup.root, setup.root) {}

  void note_clean_run(const Source& source, const Reply& clean, FileResults& record);
  // A mutant may read files that the clean program does not. False if it has added none.
  bool note_verdict(const JobRequest& order, const Reply& reply, FileResults& record);

 private:
  void add(const std::string& path, FileResults& record);
  // Adds, and gives, those of `paths` that concern the source.
  std::set<std::string> add_for(const Source& source, std::set<std::string> paths,
                                FileResults& record);

  const Setup& setup_;
  Fingerprints copied_;
  Fingerprints outside_;
};

}  // namespace tspec::mutation
