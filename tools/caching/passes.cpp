#include "tools/caching/passes.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/files.hpp"

namespace tspec {

// The time of what this run's BUILD has written is that of the clock, which is no input.
bool FileCache::is_just_built(const Input& input) const {
  using namespace std::chrono;
  struct stat status{};
  if (input.kind != Input::Kind::Time ||
      lstat(path_from(root_, input.subject).c_str(), &status) != 0)
    return false;
  const system_clock::time_point written(seconds(status.st_mtim.tv_sec) +
                                         nanoseconds(status.st_mtim.tv_nsec));
  return written > started_ && written <= system_clock::now();
}

bool FileCache::still_holds(std::uint32_t index, const Footprint& so_far) {
  const Input& input = stored_.inputs[index].input;
  const auto has_digest = [&](const std::string& state) {
    return digest_of_input(root_, input, state, stored_.digests) == stored_.inputs[index].digest;
  };
  if (input.kind == Input::Kind::Fingerprint) {
    const auto given = so_far.inputs.find(input);
    return given == so_far.inputs.end() || has_digest(given->second);
  }
  if (input.kind == Input::Kind::Time && !stored_.inputs[index].digest.starts_with(checkout_))
    return true;
  try {
    if (!holds_[index]) holds_[index] = has_digest(state_of(input)) || is_just_built(input);
  } catch (const std::runtime_error&) {
    holds_[index] = false;
  }
  return *holds_[index];
}

std::optional<std::string> FileCache::reason_to_run(const Test& test, const std::string& definition,
                                                    const Footprint& so_far,
                                                    const std::function<void()>& heartbeat) {
  const auto passes = stored_.by_test.find(key_of_test(test.identity.id));
  if (passes == stored_.by_test.end()) return "no pass of it is stored";
  const auto now = std::chrono::steady_clock::now();
  if (checked_generation_ != generation_[0] || now - checked_at_ > std::chrono::seconds(1) ||
      holds_.empty()) {
    holds_.assign(stored_.inputs.size(), std::nullopt);
    checked_generation_ = generation_[0];
    checked_at_ = now;
  }
  std::optional<std::string> reason;
  for (const StoredPass& pass : passes->second) {
    if (pass.definition != definition) continue;
    const auto first_change = [&](bool of_times) {
      return std::ranges::find_if(pass.inputs, [&](std::uint32_t index) {
        if ((stored_.inputs[index].input.kind == Input::Kind::Time) != of_times) return false;
        if (!holds_[index]) heartbeat();
        return !still_holds(index, so_far);
      });
    };
    // A new file says more than the new time of its folder.
    auto changed = first_change(false);
    if (changed == pass.inputs.end()) changed = first_change(true);
    if (changed == pass.inputs.end()) return std::nullopt;
    if (!reason) reason = describe_change(stored_.inputs[*changed].input);
  }
  return reason.value_or("the test or its options have changed");
}

}  // namespace tspec
