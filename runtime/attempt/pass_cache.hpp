// Interface to the cache of passing results, which lets an unchanged test be skipped.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.hpp"

namespace tspec {

class PassCache {
 public:
  // The external state that a test read: each query (such as "env CC") with its value.
  using Facts = std::map<std::string, std::string>;

  virtual ~PassCache() = default;

  // A digest of the test's whole definition; empty if the test must not be cached.
  virtual std::string definition_of(const Test& test) const = 0;
  virtual bool has_pass(const Test& test, std::string_view key) const = 0;

  // Records in `facts` the current state of something that the result depends on. `kind` is env,
  // file, folder, glob, today, commit or kernel.
  virtual void record(Facts& facts, std::string_view kind, std::string_view subject) const = 0;

  // Hashes the files that INPUTS names, and adds to `facts` an entry that detects later writes.
  // `heartbeat` is called periodically, and may throw.
  virtual std::string digest_of_inputs(const std::vector<std::string>& patterns, Facts& facts,
                                       const std::function<void()>& heartbeat) const = 0;
};

}  // namespace tspec
