#include "driver/mutate/changed_lines.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "driver/options.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

using namespace mutation;

std::vector<std::string> keep_changed_mutants(Setup& setup, const std::string& ref,
                                              Notices& notices) try {
  const auto named = ref == kDefaultBranch ? std::nullopt : std::optional(ref);
  // As in CI after a merge, where a score of no mutants would stand for the whole branch.
  if (!named && changed_files(setup.root, named).empty())
    throw GitCannotAnswer("nothing differs from the default branch");
  const auto changes = changed_lines(setup.root, named, mapped(setup.sources, &Source::path));
  std::vector<std::string> unjudged;
  for (Source& source : setup.sources) {
    const auto is_changed = [&](Span span) {
      const std::size_t first = span.position().line;
      const std::size_t last = source.file->position(span.end).line;
      return std::ranges::any_of(changes.at(source.path()), [&](const LineRange& changed) {
        return first <= changed.last && last >= changed.first;
      });
    };
    std::erase_if(source.mutants, [&](const Mutant& mutant) { return !is_changed(mutant.span); });
    std::set<std::size_t> mutated;
    for (const Mutant& mutant : source.mutants) mutated.insert(mutant.span.position().line);
    for (const Span& token : source.unparsed) {
      if (is_changed(token) && !mutated.contains(token.position().line))
        unjudged.push_back(token.location());
    }
  }
  std::erase_if(setup.sources, [](const Source& source) { return source.mutants.empty(); });
  return unjudged;
} catch (const GitCannotAnswer& error) {
  notices.warn(std::string("--changed leaves nothing out: ") + error.what());
  return {};
}

}  // namespace tspec
