// The steps that may skip a test without running anything.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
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

bool skip(Attempt& attempt, const Step& step) {
  if (step.formula && !attempt.evaluator.holds(*step.formula)) return true;
  return attempt.skip(attempt.text(step));
}

bool require_arch(Attempt& attempt, const Step& step) {
  const std::vector<std::string> names = attempt.texts(step);
  const auto is_excluded = [](std::string_view name) { return name.starts_with('!'); };
  const auto excludes_this = [&](std::string_view name) {
    return is_excluded(name) && is_this_arch(name.substr(1));
  };
  const bool is_listed =
      std::ranges::all_of(names, is_excluded) || std::ranges::any_of(names, is_this_arch);
  return (is_listed && std::ranges::none_of(names, excludes_this)) ||
         attempt.skip(fmt::format("ARCH {}, and this is {}", join(names, "|"), host_arch()));
}

bool min_kernel(Attempt& attempt, const Step& step) {
  const std::string least = attempt.text(step);
  return compare_versions(host_kernel(), least) >= 0 ||
         attempt.skip(fmt::format("needs kernel {} or later", least));
}

bool max_kernel(Attempt& attempt, const Step& step) {
  const std::string most = attempt.text(step);
  return compare_versions(host_kernel(), most) <= 0 ||
         attempt.skip(fmt::format("needs kernel {} or earlier", most));
}

bool skip_if_env(Attempt& attempt, const Step& step) {
  const std::vector<std::string> pairs = attempt.texts(step);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const char* value = std::getenv(pairs[i].c_str());
    if (value && value == pairs[i + 1]) {
      return attempt.skip(fmt::format("the environment has {}={}", pairs[i], value));
    }
  }
  return true;
}

}  // namespace tspec::steps
