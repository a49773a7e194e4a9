// Parses and checks any bytes, and draws the diagnostics. Form feeds cut the input into a.tspec,
// b.tspec and project.tspec.
#include "fuzz/fuzz_check.hpp"

#include <array>
#include <stdexcept>

#include "grammar/strings.hpp"
#include "grammar/visible.hpp"
#include "tests/unit/compiler/memory_disk.hpp"

namespace tspec {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void require_lossless(const Unit& unit) {
  std::string text;
  for (const Line& line : unit.tree.lines) text += line.span.text();
  require(text.empty() || text == unit.source->text(), "the tree holds every byte");
}

void require_presentable(const Diagnostic& diagnostic) {
  const Span span = diagnostic.span;
  require(!span.file || (span.begin <= span.end && span.end <= span.file->text().size()),
          "a span lies in its file");
  require(!diagnostic.message.empty() && !diagnostic.fix.empty(), "a diagnostic offers a fix");
  const std::string drawn = render(diagnostic, {});
  require(drawn == visible(drawn), "a diagnostic is safe on a terminal");
}

void check_input(std::string_view input) {
  constexpr std::array kNames = {"a.tspec", "b.tspec", "project.tspec"};
  const auto parts = split(input, "\f");
  Files files;
  for (std::size_t i = 0; i < parts.size(); ++i) files[kNames.at(i % kNames.size())] += parts[i];
  const MemoryDisk disk(files);
  Diagnostics diagnostics;
  const auto program = check(disk.request(), disk, diagnostics);
  for (const Unit& unit : program->units) require_lossless(unit);
  const std::vector<Diagnostic> found = diagnostics.sorted();
  require(!diagnostics.has_errors() || !found.empty(), "a refusal has a reason");
  for (const Diagnostic& diagnostic : found) require_presentable(diagnostic);
}

}  // namespace
}  // namespace tspec

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tspec::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
