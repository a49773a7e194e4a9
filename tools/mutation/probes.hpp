// Instruments a source so that it records which of its mutants' statements run.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/mutation/mutant.hpp"

namespace tspec::mutation {

class ParseTree;

// A probe makes a file named by its number when it first runs. So its record survives a crash, and
// needs no variable from the environment. In Python and JavaScript, each process adds a byte.
// In C and C++ it sets a byte of one mapped file instead, since thousands may run in a short test.
class Probes {
 public:
  // `folder` is for the probes' files, and `unique` tells this source's identifiers from others'.
  // With `traces_data`, a mutant in a C file's static variable is guarded by the code that names
  // it. The variable is renamed, so that the build fails if other code does.
  // Without `mutants`, every statement gets a probe.
  Probes(const SourceFile& file, Language language, std::optional<std::span<const Mutant>> mutants,
         const std::string& folder, std::size_t unique, bool traces_data = false);

  // Empties the folder, and makes it ready for the probes.
  void prepare() const;
  // The probes that have run since, or since the last call, with those that they imply.
  std::set<std::size_t> take_hits() const;

  // Whether source code can hold this path between quotes.
  static bool can_name(std::string_view folder);

  const std::string& instrumented_text() const { return text_; }
  // The probe without which the mutant's code cannot run. Nothing if there is none, as for a macro.
  std::optional<std::size_t> guard_of(const Mutant& mutant) const;
  bool has_traced_data() const { return !data_.empty(); }

  // The code that one probe stands for.
  struct Region {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::optional<std::size_t> outer;
    bool is_guard = true;
  };

 private:
  struct Data {
    std::size_t end = 0;
    std::size_t guard = 0;        // a number that no probe has
    std::set<std::size_t> users;  // the regions that name it
  };

  std::optional<std::size_t> region_of(std::size_t begin, std::size_t end) const;
  // Adds the probes around those that ran, which a jump may have passed by, and their data's
  // guards.
  std::set<std::size_t> with_enclosing(const std::set<std::size_t>& hit) const;
  // Returns the ends of the names to change.
  std::vector<std::size_t> find_data(const ParseTree& tree, std::span<const Mutant> mutants);

  std::vector<Region> regions_;       // by number, in the order of the text
  std::map<std::size_t, Data> data_;  // by where its value begins
  std::string folder_;
  std::string text_;
};

}  // namespace tspec::mutation
