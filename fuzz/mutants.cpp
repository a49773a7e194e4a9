// Reads any bytes as `tspec mutate` does: as each of its languages, and as its stored results.
#include <set>

#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "tools/mutation/probes.hpp"
#include "tools/mutation/results.hpp"

namespace tspec::fuzz {
namespace {

void read_as_results(std::string_view input) {
  try {
    const mutation::Results results = mutation::read_results("results", input);
    for (const auto& file : results.files) {
      for (const auto& verdict : file.second.verdicts)
        require(!name_of(verdict.second.outcome).empty(), "a verdict has an outcome");
    }
  } catch (const std::runtime_error& error) {
    require(contains(error.what(), "--fresh"), "a refusal names the way out", error.what());
  }
}

void read_as_source(std::string_view input) {
  using namespace mutation;
  using enum Language;
  const SourceFile file("a", std::string(input));
  language_of(file.name(), input);
  for (const Language language : {Shell, Python, C, Cpp, JavaScript, TypeScript, Tsx, Go, Rust}) {
    try {
      std::set<std::string> seen;
      const std::vector<Mutant> mutants = analyse(file, language).mutants;
      for (const Mutant& mutant : mutants) {
        const Span span = mutant.span;
        require(span.begin <= span.end && span.end <= input.size(), "a mutant lies in its file");
        require(span.text() != mutant.replacement, "a mutant changes something", span.text());
        require(seen.insert(mutant.id).second, "ids differ", span.text());
      }
      require(Probes(file, language, mutants, "probes", 0, true).instrumented_text().size() >=
                  input.size(),
              "probes only add text");
      require(sabotaged(input, language).size() > input.size(), "sabotage adds something");
    } catch (const Unreadable& error) {
      require(error.offset <= input.size(), "an error lies in its file", error.what());
    }
  }
}

}  // namespace

void mutants(std::string_view input) {
  input.starts_with("{\"") ? read_as_results(input) : read_as_source(input);
}

}  // namespace tspec::fuzz
