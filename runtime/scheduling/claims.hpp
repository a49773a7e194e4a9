// Lets one worker do each once-per-run job, such as a BUILD, and passes its result to the others.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/scheduling/workers.hpp"

namespace tspec {

class Claims {
 public:
  explicit Claims(Workers& workers) : workers_(workers) {}

  void claim(WorkerId worker, const std::string& key, bool runs_alone);
  void settle(const std::string& key, AttemptResult result);
  // Fails all unfinished work that `worker` owns, with the result `why`.
  void abandon(WorkerId worker, const AttemptResult& why);

 private:
  struct Work {
    std::optional<WorkerId> owner;
    std::vector<WorkerId> waiting;
    std::optional<AttemptResult> result;
  };

  void grant(const std::string& key);

  Workers& workers_;
  std::map<std::string, Work> work_;
  std::deque<std::string> alone_;  // work that runs one at a time; the first is running
};

}  // namespace tspec
