// The passes that may be reused: in .tspec/cache, a file for each test, with a line for each pass.
#pragma once

#include <string>
#include <string_view>

#include "runtime/attempt/pass_cache.hpp"
#include "runtime/results/result.hpp"

namespace tspec {

// Keeps the clean passes that have a key, and drops all passes of a test that has failed.
// Throws std::system_error.
void update_passes(const std::string& root, const RunResult& run);

// The PassCache implementation, stored in the project's .tspec/cache.
class FileCache : public PassCache {
 public:
  FileCache(std::string root, std::function<std::string(const Test&)> definition_of)
      : root_(std::move(root)), definition_of_(std::move(definition_of)) {}

  std::string definition_of(const Test& test) const override { return definition_of_(test); }
  bool has_pass(const Test& test, std::string_view key) const override;
  void record(Facts& facts, std::string_view kind, std::string_view subject) const override;
  std::string digest_of_inputs(const std::vector<std::string>& patterns, Facts& facts,
                               const std::function<void()>& heartbeat) const override;

 private:
  std::string root_;
  std::function<std::string(const Test&)> definition_of_;
};

}  // namespace tspec
