// The stored passes of a project, which are all in one file.
#pragma once

#include <functional>
#include <vector>

#include "tools/caching/input_states.hpp"

namespace tspec {

struct DigestedInput {
  Input input;
  std::string digest;

  auto operator<=>(const DigestedInput&) const = default;
};

struct StoredPass {
  std::string definition;
  std::int64_t time = 0;
  std::vector<std::uint32_t> inputs;  // indices, since tests have most inputs in common
};

struct StoredPasses {
  std::vector<DigestedInput> inputs;
  std::map<std::string, std::vector<StoredPass>> by_test;  // the newest first
  KnownDigests digests;
};

// A test's id may hold a secret.
std::string key_of_test(std::string_view id);

bool has_stored_passes(const std::string& root);
// Empty if the file is missing or damaged.
StoredPasses read_passes(const std::string& root);

// Other runs wait meanwhile. Afterwards the oldest passes go, until about `limit` bytes are left.
// Throws std::system_error.
void change_passes(const std::string& root, const std::function<void(StoredPasses&)>& change,
                   std::size_t limit = std::size_t{32} << 20);

}  // namespace tspec
