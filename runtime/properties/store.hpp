// Saves counterexamples under .tspec/ for later runs, and encodes them for --replay.
#pragma once

#include <optional>
#include <set>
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

// The examples that reached new code under `tspec fuzz`, as a replay word in a file each. To lose
// one only costs time, so errors are ignored.
class Corpus {
 public:
  Corpus(const std::string& root, std::string_view id);

  // Those that this object has not seen yet, simplest first.
  std::vector<std::vector<Choice>> read_new();
  void add(const std::vector<Choice>& choices);
  void remove(const std::vector<Choice>& choices) const;

 private:
  std::string state_folder_;
  std::string folder_;
  std::set<std::string> known_;
};

std::string encode_choices(const std::vector<Choice>& choices);
std::optional<std::vector<Choice>> decode_choices(std::string_view text);

}  // namespace tspec
