#include "runtime/scheduling/claims.hpp"

namespace tspec {

void Claims::claim(WorkerId worker, const std::string& key, bool runs_alone) {
  const auto [entry, is_new] = work_.try_emplace(key);
  Work& work = entry->second;
  if (work.result) {
    workers_.send(worker, message::WorkDone{key, *work.result});
  } else if (!is_new) {
    work.waiting.push_back(worker);
  } else {
    work.owner = worker;
    if (runs_alone) alone_.push_back(key);
    if (!runs_alone || alone_.size() == 1) grant(key);
  }
}

void Claims::grant(const std::string& key) {
  workers_.send(*work_.at(key).owner, message::Proceed{key});
}

void Claims::settle(const std::string& key, AttemptResult result) {
  Work& work = work_.at(key);
  work.owner.reset();
  work.result = std::move(result);
  for (const WorkerId worker : std::exchange(work.waiting, {})) claim(worker, key, false);
  const bool was_running_alone = !alone_.empty() && alone_.front() == key;
  std::erase(alone_, key);
  if (was_running_alone && !alone_.empty()) grant(alone_.front());
}

void Claims::abandon(WorkerId worker, const AttemptResult& why) {
  for (const auto& [key, work] : work_) {
    if (work.owner == worker) settle(key, why);
  }
}

}  // namespace tspec
