// The PassCache implementation, stored in the project's .tspec/cache.
#pragma once

#include "runtime/attempt/pass_cache.hpp"

namespace tspec {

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
