#include "cli/manual/usage.hpp"

#include "base/strings.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec::manual {

std::vector<const Usage*> flatten(const Usage& top) {
  std::vector<const Usage*> all = {&top};
  for (const Usage& command : top.commands)
    std::ranges::copy(flatten(command), std::back_inserter(all));
  return all;
}

std::string shell_words(const std::vector<std::string>& texts) {
  return join(texts, " ", quote_for_shell);
}

}  // namespace tspec::manual
