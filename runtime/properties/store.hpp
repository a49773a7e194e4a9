// Saves counterexamples under .tspec/ for later runs, and encodes them for --replay.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/properties/choices.hpp"

namespace tspec {

// One file per example, so concurrent runs do not conflict and a corrupt file loses only one.
class ExampleStore {
 public:
  ExampleStore(const std::string& root, std::string id);

  struct Contents {
    std::vector<std::vector<Choice>> examples;  // simplest first
    std::vector<std::string> unreadable;        // paths, which are left as they are
  };
  Contents load() const;

  // `values` is JSON, stored only for human readers. Throws std::system_error.
  void save(const std::vector<Choice>& choices, std::string_view values) const;

 private:
  std::string state_folder_;
  std::string folder_;
  std::string id_;
};

std::string encode_choices(const std::vector<Choice>& choices);
std::optional<std::vector<Choice>> decode_choices(std::string_view text);

}  // namespace tspec
