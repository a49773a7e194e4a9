#include "cli/manual/usage.hpp"

#include "base/strings.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec::manual {

std::vector<const Usage*> flatten(const Usage& top) {
  std::vector<const Usage*> all = {&top};
  for (const Usage& command : top.commands) {
    for (const Usage* below : flatten(command)) all.push_back(below);
  }
  return all;
}

std::string shell_words(const std::vector<std::string>& texts) {
  std::vector<std::string> words;
  words.reserve(texts.size());
  for (const std::string& text : texts) words.push_back(quote_for_shell(text));
  return join(words, " ");
}

}  // namespace tspec::manual
