// Prints each mutant of a file on a line, as the changed line: list_mutants FILE
// With a FOLDER after that, it writes each whole mutant there instead.
#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/mutation/mutant.hpp"

int main(int argc, char** argv) try {
  using namespace tspec;
  const SourceFile file(argv[1], read_file(argv[1], kMaxFileBytes));
  const auto language = mutation::language_of(file.name(), file.text()).value();
  for (const mutation::Mutant& mutant : mutation::find_mutants(file, language)) {
    if (argc > 2) {
      create_file(
          path_from(argv[2], mutant.id) + std::filesystem::path(argv[1]).extension().native(),
          mutant.mutated_text(), 0644);
    } else {
      fmt::print("{}\n", trim(SourceFile("", mutant.mutated_text()).line_at(mutant.span.begin)));
    }
  }
} catch (const tspec::mutation::Unreadable& error) {
  fmt::print("byte {}: {}\n", error.offset, error.what());
  return 1;
}
