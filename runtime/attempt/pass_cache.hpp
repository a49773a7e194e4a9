// What an attempt asks of the cache of earlier passes.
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
  // Each question about the world outside a test, with its answer.
  using Facts = std::map<std::string, std::string>;

  virtual ~PassCache() = default;

  // A digest of all that is written about a test; empty if no pass of it may be reused.
  virtual std::string definition_of(const Test& test) const = 0;
  virtual bool has_pass(const Test& test, std::string_view key) const = 0;

  // Notes the present state of something that a verdict depends on. `kind` is env, file, folder,
  // glob, today, commit or kernel.
  virtual void record(Facts& facts, std::string_view kind, std::string_view subject) const = 0;

  // Of the files that an INPUTS names. `facts` will show whether one is written to later.
  // `heartbeat` is called again and again, and may throw.
  virtual std::string digest_of_inputs(const std::vector<std::string>& patterns, Facts& facts,
                                       const std::function<void()>& heartbeat) const = 0;
};

}  // namespace tspec
