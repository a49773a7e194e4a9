// Decides whether a stored pass still holds.
#pragma once

#include <atomic>
#include <chrono>

#include "base/linux/memory.hpp"
#include "runtime/attempt/pass_cache.hpp"
#include "tools/caching/cache_file.hpp"

namespace tspec {

class FileCache : public PassCache {
 public:
  FileCache(std::string root, std::function<std::string(const Test&)> definition_of)
      : root_(std::move(root)), definition_of_(std::move(definition_of)) {}

  std::string definition_of(const Test& test) const override { return definition_of_(test); }
  std::optional<std::string> reason_to_run(const Test& test, const std::string& definition,
                                           const Footprint& so_far,
                                           const std::function<void()>& heartbeat) override;
  std::string state_of(const Input& input) const override { return state_of_input(root_, input); }
  void forget_states() override { ++generation_[0]; }

 private:
  bool is_just_built(const Input& input) const;
  bool still_holds(std::uint32_t index, const Footprint& so_far);

  std::string root_;
  std::function<std::string(const Test&)> definition_of_;
  std::string checkout_ = name_of_checkout(root_);
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  StoredPasses stored_ = read_passes(root_);
  SharedMemory<std::atomic<unsigned>> generation_{1};
  // What this worker has found out about each input, which it trusts while nothing runs.
  std::vector<std::optional<bool>> holds_;
  unsigned checked_generation_ = 0;
  std::chrono::steady_clock::time_point checked_at_;
};

}  // namespace tspec
