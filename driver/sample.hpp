// Implements `tspec sample`, which prints values drawn from a generator.
#pragma once

#include <functional>

#include "base/diagnostics.hpp"
#include "driver/options.hpp"

namespace tspec {

struct SampleRequest {
  std::string expression;
  InputOptions inputs;  // its paths are modules
  std::uint64_t count = 10;
  std::optional<std::uint64_t> seed;
};

struct SampleFailure {
  Location location;
  std::string cause;
  std::string summary;
};

// Gives each value as JSON to `take`, until that returns false.
std::optional<SampleFailure> draw_samples(const SampleRequest& request, Notices& notices,
                                          const std::function<bool(const std::string&)>& take);

}  // namespace tspec
