// The steps that may skip a test without running anything.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/strings.hpp"
#include "runtime/attempt/steps.hpp"
#include "runtime/values/host.hpp"

namespace tspec::steps {
namespace {

bool is_this_arch(std::string_view name) {
  if (name == "le" || name == "be")
    return (name == "le") == (std::endian::native == std::endian::little);
  if (name == "amd64") name = "x86_64";
  if (name == "arm64") name = "aarch64";
  return name == host_arch();
}

}  // namespace

bool skip(Execution& execution, const SkipStep& step) {
  if (step.condition && !execution.evaluator().holds(*step.condition)) return true;
  return execution.skip(execution.text(step.reason));
}

bool require_arch(Execution& execution, const RequireArchStep& step) {
  const std::vector<std::string>& names = step.names;
  const auto is_excluded = [](std::string_view name) { return name.starts_with('!'); };
  const auto excludes_this = [&](std::string_view name) {
    return is_excluded(name) && is_this_arch(name.substr(1));
  };
  const bool is_listed =
      std::ranges::all_of(names, is_excluded) || std::ranges::any_of(names, is_this_arch);
  return (is_listed && std::ranges::none_of(names, excludes_this)) ||
         execution.skip(fmt::format("ARCH {}, and this is {}", join(names, "|"), host_arch()));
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
