// Reads the MUTATE block into the program.
#pragma once

#include "compiler/context.hpp"

namespace tspec {

struct MutationSettings {
  struct Pattern {
    std::string text;  // a glob from the root
    Span span;
  };

  std::vector<Pattern> sources;
  std::vector<Pattern> suites;
  std::vector<Pattern> writable;  // these are plain paths
  std::vector<int> ports;
  std::int64_t memory_limit = std::int64_t{2} << 30;
};

void read_mutation(Context& context, const Unit& project);

}  // namespace tspec
