// What the targets share.
#pragma once

#include <array>
#include <stdexcept>
#include <string>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tests/unit/compiler/memory_disk.hpp"

namespace tspec::fuzz {

inline void require(bool holds, std::string_view promise, std::string_view evidence = "") {
  if (!holds) throw std::logic_error(std::string(promise) + "\n" + visible(evidence));
}

// Form feeds cut an input into these files.
inline Files files_of(std::string_view input) {
  constexpr std::array kNames = {"a.tspec", "b.tspec", "project.tspec"};
  const auto parts = split(input, "\f");
  Files files;
  for (std::size_t i = 0; i < parts.size(); ++i) files[kNames.at(i % kNames.size())] += parts[i];
  return files;
}

// A project in memory, and what the checker makes of it.
struct Project {
  explicit Project(const Files& files)
      : disk(files), program(tspec::check(disk.request(), disk, diagnostics)) {}

  MemoryDisk disk;
  Diagnostics diagnostics;
  std::unique_ptr<Program> program;
};

inline void require_presentable(const Diagnostics& diagnostics) {
  const std::vector<Diagnostic> found = diagnostics.sorted();
  require(!diagnostics.has_errors() || !found.empty(), "a refusal has a reason");
  for (const Diagnostic& diagnostic : found) {
    const Span span = diagnostic.span;
    require(!span.file || (span.begin <= span.end && span.end <= span.file->text().size()),
            "a span lies in its file", diagnostic.message);
    require(!diagnostic.message.empty() && !diagnostic.fix.empty(), "a diagnostic offers a fix");
    const std::string drawn = render(diagnostic, {});
    require(drawn == visible(drawn), "a diagnostic is safe on a terminal");
  }
}

}  // namespace tspec::fuzz
