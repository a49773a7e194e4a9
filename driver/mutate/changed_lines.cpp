#include "driver/mutate/changed_lines.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "driver/options.hpp"
#include "tools/selection/affected.hpp"

namespace tspec {

using namespace mutation;

void keep_changed_mutants(Setup& setup, const std::string& ref, Notices& notices) try {
  const auto named = ref == kDefaultBranch ? std::nullopt : std::optional(ref);
  // As in CI after a merge, where a score of no mutants would stand for the whole branch.
  if (!named && changed_files(setup.root, named).empty())
    throw GitCannotAnswer("nothing differs from the default branch");
  const auto changes = changed_lines(setup.root, named, mapped(setup.sources, &Source::path));
  bool is_any_unparsed = false;
  for (Source& source : setup.sources) {
    const auto is_changed = [&](Span span) {
      const std::size_t first = span.position().line;
      const std::size_t last = source.file->position(span.end).line;
      return std::ranges::any_of(changes.at(source.path()), [&](const LineRange& changed) {
        return first <= changed.last && last >= changed.first;
      });
    };
    std::erase_if(source.mutants, [&](const Mutant& mutant) { return !is_changed(mutant.span); });
    is_any_unparsed |= std::ranges::any_of(source.unparsed, is_changed);
  }
  std::erase_if(setup.sources, [](const Source& source) { return source.mutants.empty(); });
  if (setup.sources.empty() && is_any_unparsed)
    throw NothingSelected("the changed lines cannot be parsed, so there is nothing to score");
} catch (const GitCannotAnswer& error) {
  notices.warn(std::string("--changed leaves nothing out: ") + error.what());
}

}  // namespace tspec
