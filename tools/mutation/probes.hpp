// Instruments a source so that it records which of its mutants' statements run.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

// A probe makes a file named by its number when it first runs. So its record survives a crash, and
// needs no variable from the environment. In Python and JavaScript, each process adds a byte.
class Probes {
 public:
  // `folder` is for the probes' files, and `unique` tells this source's identifiers from others'.
  Probes(const SourceFile& file, Language language, const std::vector<Mutant>& mutants,
         const std::string& folder, std::size_t unique);

  // Whether source code can hold this path between quotes.
  static bool can_name(std::string_view folder);

  const std::string& instrumented_text() const { return text_; }
  // The probe without which the mutant's code cannot run. Nothing if there is none, as for a macro.
  std::optional<std::size_t> guard_of(const Mutant& mutant) const;
  // Adds the probes around those that ran, which a jump may have passed by.
  std::set<std::size_t> with_enclosing(const std::set<std::size_t>& hit) const;

  // The code that one probe stands for.
  struct Region {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::optional<std::size_t> outer;
  };

 private:
  std::vector<Region> regions_;  // by number, in the order of the text
  std::string text_;
};

}  // namespace tspec::mutation
