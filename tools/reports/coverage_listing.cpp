// The part of the HTML report that shows each source with its counts.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "tools/reports/coverage_summary.hpp"
#include "tools/reports/markup.hpp"

namespace tspec::reports {
namespace {

std::string render_source_line(const FileCoverage& file, std::uint32_t number,
                               std::string_view text) {
  const auto count = file.lines.find(number);
  const bool has_code = count != file.lines.end();
  const char* look = has_code && count->second > 0 ? R"( class="reached")" : R"( class="missed")";
  return fmt::format("<tr{}><th>{}<td>{}<td>{}</tr>\n", has_code ? look : "", number,
                     has_code ? std::to_string(count->second) : "",
                     join(split(text, "\t"), "\t", as_html));
}

std::string render_source(const FileCoverage& file) {
  std::string rows;
  if (!file.text) {
    for (const auto& [number, count] : file.lines) rows += render_source_line(file, number, "");
    return "<p>The text that was measured is not here.</p><table>" + rows + "</table>";
  }
  std::string_view text = *file.text;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::uint32_t number = 0;
  for (std::string_view line : split(text, "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    rows += render_source_line(file, ++number, line);
  }
  return "<table>" + rows + "</table>";
}

}  // namespace

std::string render_coverage(const RunResult& run) {
  if (!run.coverage) return "";
  std::string html =
      fmt::format("<aside id=\"coverage\"><h2>{}</h2>\n{}", coverage_headline(*run.coverage),
                  as_html_block(render_coverage_gaps(*run.coverage, {true})));
  for (const auto& [source, file] : run.coverage->files) {
    html += fmt::format(
        R"(<details><summary class="row"><b class="{}">{}</b> <span>{}</span> <small>{} of {}</small></summary>{}</details>)"
        "\n",
        file.reached() == file.lines.size() ? "green" : "yellow", percentage_text(file),
        as_html(source), file.reached(), counted(file.lines.size(), "line"), render_source(file));
  }
  return html + "</aside>\n";
}

}  // namespace tspec::reports
