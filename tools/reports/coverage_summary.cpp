#include "tools/reports/coverage_summary.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::reports {
namespace {

constexpr std::size_t kListedSources = 5;
constexpr std::size_t kListedWarnings = 20;

std::string percentage_of(std::size_t reached, std::size_t lines) {
  const std::size_t tenths = reached * 1000 / std::max<std::size_t>(lines, 1);
  return fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

}  // namespace

std::string percentage_text(const FileCoverage& file) {
  return percentage_of(file.reached(), file.lines.size());
}

std::string coverage_headline(const LineCoverage& coverage) {
  if (coverage.files.empty()) return "Coverage: nothing was measured";
  std::size_t reached = 0;
  std::size_t lines = 0;
  for (const auto& [source, file] : coverage.files) {
    reached += file.reached();
    lines += file.lines.size();
  }
  return fmt::format("Coverage: {} of {} ({}) in {}", reached, counted(lines, "line"),
                     percentage_of(reached, lines), counted(coverage.files.size(), "file"));
}

std::string render_coverage_gaps(const LineCoverage& coverage, Palette palette) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [source, reason] : coverage.unmeasured) by_reason[reason].push_back(source);
  std::string text = by_reason.empty() ? "" : palette.paint(Colour::Yellow, "Not measured:") + "\n";
  for (auto& [reason, sources] : by_reason) {
    const std::size_t more = sources.size() - std::min(sources.size(), kListedSources);
    sources.resize(sources.size() - more);
    text += fmt::format("  - {}{}: {}\n", visible_line(join(sources, ", ")),
                        more > 0 ? fmt::format(" and {} more", more) : "", visible_line(reason));
  }
  if (!coverage.warnings.empty())
    text += palette.paint(Colour::Yellow, "Coverage warnings:") + "\n";
  std::size_t count = 0;
  for (const std::string& warning : coverage.warnings) {
    if (count++ < kListedWarnings) text += "  - " + visible_line(warning) + "\n";
  }
  if (count > kListedWarnings) text += fmt::format("  and {} more\n", count - kListedWarnings);
  return text;
}

std::string render_coverage_summary(const LineCoverage& coverage, Palette palette) {
  std::string text = coverage_headline(coverage) + "\n";
  std::size_t width = 0;
  for (const auto& [source, file] : coverage.files)
    width = std::max(width, std::to_string(file.lines.size()).size());
  for (const auto& [source, file] : coverage.files) {
    text += fmt::format("  {0:>6}  {1:>{3}}/{2:<{3}}  {4}\n", percentage_text(file), file.reached(),
                        file.lines.size(), width, visible_line(source));
  }
  return text + render_coverage_gaps(coverage, palette);
}

}  // namespace tspec::reports
