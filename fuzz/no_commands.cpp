// Stands in for runtime/process in the fuzzers, so that they hold no code that starts a command.
#include <cstdlib>

#include "runtime/process/helper.hpp"

namespace tspec {

// NOLINTNEXTLINE(performance-unnecessary-value-param)
std::optional<std::string> output_of(std::vector<std::string> /*arguments*/,
                                     const std::string& /*folder*/) {
  std::abort();
}

}  // namespace tspec
