// The steps that may skip a test without running anything.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/strings.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/values/host.hpp"

namespace tspec::steps {

bool skip(Execution& execution, const SkipStep& step) {
  if (step.condition && !execution.evaluator().holds(*step.condition)) return true;
  return execution.skip(execution.text(step.reason));
}

bool require_arch(Execution& execution, const RequireArchStep& step) {
  return allows_host_arch(step.names) ||
         execution.skip(fmt::format("ARCH {}, and this is {}", join(step.names, "|"), host_arch()));
}

bool min_kernel(Execution& execution, const MinKernelStep& step) {
  const std::string least = execution.text(step.text);
  return compare_versions(host_kernel(), least) >= 0 ||
         execution.skip(fmt::format("needs kernel {} or later", least));
}

bool max_kernel(Execution& execution, const MaxKernelStep& step) {
  const std::string most = execution.text(step.text);
  return compare_versions(host_kernel(), most) <= 0 ||
         execution.skip(fmt::format("needs kernel {} or earlier", most));
}

bool skip_if_env(Execution& execution, const SkipIfEnvStep& step) {
  for (const auto& [name, wanted] : step.variables) {
    const char* value = std::getenv(name.c_str());
    if (value && value == execution.text(wanted))
      return execution.skip(fmt::format("the environment has {}={}", name, value));
  }
  return true;
}

}  // namespace tspec::steps
