// Prints each mutant of a file on a line, as the changed line: list_mutants MODE FILE [FOLDER]
// MODE is `all`, `operators` or `structure`. With a FOLDER, it writes each whole mutant there
// instead. The mode `probes` prints the instrumented file, and `code` the digest of its code.
#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/mutation/mutant.hpp"
#include "tools/mutation/probes.hpp"

int main(int argc, char** argv) try {
  using namespace tspec;
  const SourceFile file(argv[2], read_file(argv[2], kMaxFileBytes));
  const auto language = mutation::language_of(file.name(), file.text()).value();
  const std::string_view mode = argv[1];
  const mutation::Analysis analysis = mutation::analyse(file, language);
  if (mode == "probes" || mode == "code") {
    fmt::print("{}\n", mode == "code"
                           ? analysis.digest.code
                           : mutation::Probes(file, language, analysis.mutants, argv[3], 0, true)
                                 .instrumented_text());
    return 0;
  }
  for (const Span& span : analysis.unparsed) fmt::print("unparsed: {}\n", span.location());
  for (const mutation::Mutant& mutant : analysis.mutants) {
    if (mode != "all" && mutant.is_structural() != (mode == "structure")) continue;
    if (argc > 3) {
      create_file(
          path_from(argv[3], mutant.id) + std::filesystem::path(argv[2]).extension().native(),
          mutation::without_warnings(mutant.mutated_text(), language), 0644);
    } else {
      fmt::print("{}\n", trim(SourceFile("", mutant.mutated_text()).line_at(mutant.span.begin)));
    }
  }
} catch (const tspec::mutation::Unreadable& error) {
  fmt::print("byte {}: {}\n", error.offset, error.what());
  return 1;
}
