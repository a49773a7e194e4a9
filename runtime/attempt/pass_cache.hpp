// Interface to the cache of passing results, which lets an unchanged test be skipped.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/plan/plan.hpp"
#include "runtime/results/footprint.hpp"

namespace tspec {

class PassCache {
 public:
  virtual ~PassCache() = default;

  // A digest of the test's whole definition; empty if the test must not be cached.
  virtual std::string definition_of(const Test& test) const = 0;

  // Nothing if a pass can be reused. `so_far` has the states of the test's fingerprints.
  // `heartbeat` is called now and then.
  virtual std::optional<std::string> reason_to_run(const Test& test, const std::string& definition,
                                                   const Footprint& so_far,
                                                   const std::function<void()>& heartbeat) = 0;

  // Text that differs whenever the input does. Throws std::runtime_error for faulty INPUTS.
  virtual std::string state_of(const Input& input) const = 0;

  // Tells every worker that files may have changed.
  virtual void forget_states() = 0;
};

}  // namespace tspec
