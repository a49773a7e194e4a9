// Expands declarations into tests: one for each TABLE row, EACH item and MATRIX cell.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/values/evaluation_context.hpp"

namespace tspec {

inline constexpr std::size_t kMaxTests = 1'000'000;

// --matrix: for each of these names, the values to keep. A test without the name is kept.
using Narrowing = std::map<std::string, std::set<std::string>>;

struct Expansion {
  std::vector<Test> tests;
  Narrowing unmatched;  // the --matrix values that no test has
};

// Starts the JIT only if a list of tests depends on an expression. Values go into the program.
Expansion expand(Program& program, const World& world, const Narrowing& narrowing,
                 Diagnostics& diagnostics);
// The same, with replacements for the library functions.
Expansion expand(Program& program, const World& world, const Narrowing& narrowing,
                 std::span<const LibraryEntry> library, Diagnostics& diagnostics);

// `text` with the root's path written as `stand_in`, so that it is the same in any checkout.
std::string without_root(std::string_view text, std::string_view root, std::string_view stand_in);

}  // namespace tspec
