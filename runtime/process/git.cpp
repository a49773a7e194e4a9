#include "runtime/process/git.hpp"

#include <stdexcept>

#include "base/log.hpp"
#include "base/strings.hpp"
#include "runtime/process/helper.hpp"

namespace tspec {
namespace {

const Logger logger("runtime.process");

// Git gives its hooks variables that hold only at the top of the checkout.
std::vector<std::string> environment_outside_hooks() {
  std::vector<std::string> entries = inherited_environment();
  if (find_variable(entries, "GIT_WORK_TREE").value_or("").starts_with('/')) return entries;
  std::erase_if(entries, [](const std::string& entry) {
    return is_among(variable_name(entry), {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  });
  return entries;
}

}  // namespace

std::string ask_git(std::vector<std::string> arguments, const std::string& folder) {
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-c", "core.fsmonitor=false"});
  return ask_helper(std::move(arguments), folder, kHelperLimit, environment_outside_hooks());
}

std::optional<std::string> output_of_git(std::vector<std::string> arguments,
                                         const std::string& folder) try {
  return ask_git(std::move(arguments), folder);
} catch (const std::runtime_error& error) {
  logger.info("{}", error.what());
  return std::nullopt;
}

std::optional<std::string> top_of_checkout(const std::string& folder) try {
  std::string top = ask_git({"rev-parse", "--show-toplevel"}, folder);
  if (top.ends_with('\n')) top.pop_back();
  return top;
} catch (const std::runtime_error& error) {
  if (contains(error.what(), "safe.directory")) throw;
  return std::nullopt;
}

}  // namespace tspec
