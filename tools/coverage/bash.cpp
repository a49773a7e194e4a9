// Reads the logs of scripts/trace.bash.
#include <fmt/core.h>

#include "tools/coverage/bash_lines.hpp"
#include "tools/coverage/folders.hpp"
#include "tools/coverage/lcov_reader.hpp"
#include "tools/coverage/readers.hpp"

namespace tspec::coverage {
namespace {

enum TraceField { kEvent, kFile, kLine, kFunction, kText, kTraceFields };

std::optional<BashLines> parse_script(const std::string& source, ProjectCounts& project) try {
  return BashLines(project.text_of(source));
} catch (const bash::SyntaxError& error) {
  project.leave_unmeasured(source, fmt::format("cannot parse it: {}", error.what()));
  return std::nullopt;
}

}  // namespace

void read_bash_counts(const Layout& layout, ProjectCounts& project) {
  std::map<std::string, std::optional<BashLines>> scripts;
  for (const std::filesystem::path& log : files_in(layout.bash)) {
    const std::vector<std::string> fields = read_log(log);
    for (std::span record(fields); record.size() >= kTraceFields;
         record = record.subspan(kTraceFields)) {
      const auto source = project.source_of(record[kFile]);
      if (!source) continue;
      const auto [script, is_new] = scripts.try_emplace(*source);
      if (is_new) script->second = parse_script(*source, project);
      if (!script->second) continue;
      script->second->mark({static_cast<std::uint32_t>(leading_number(record[kLine])),
                            record[kFunction], record[kText], record[kEvent] == "repeated"});
      if (record[kEvent] == "untraced") {
        project.warn(fmt::format("lines that ran after {}:{} may be missed, because of `{}`",
                                 *source, record[kLine], record[kText]));
      }
    }
  }
  for (const auto& [source, script] : scripts) {
    if (script) project.add(source, script->counts());
  }
}

}  // namespace tspec::coverage
