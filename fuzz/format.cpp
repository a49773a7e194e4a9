// Formats any bytes: the meaning and the comments stay, and a second pass changes nothing.
#include "grammar/format.hpp"

#include <set>

#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"

namespace tspec::fuzz {
namespace {

std::vector<std::string_view> comments_of(const SourceFile& file) {
  Diagnostics ignored;
  std::vector<std::string_view> comments;
  for (const Line& line : parse(file, ignored).lines) {
    if (line.kind == LineKind::Comment) comments.push_back(trim_end(line.span.text()));
  }
  return comments;
}

// The checker's view, which does not rest on same_meaning().
std::string outline_of(const SourceFile& file) {
  const Project project({{"a.tspec", std::string(file.text())}});
  if (project.diagnostics.has_errors()) return "refused";
  std::string outline;
  for (const Procedure& procedure : project.program->procedures) {
    outline += "\n" + procedure.name;
    for (const Step* step : procedure.steps) {
      outline.append("\n  ").append(name_of(step->op));
      for (const Template& argument : texts_of(*step)) outline += " <" + argument.outline() + ">";
    }
  }
  for (const Dimension& dimension : project.program->dimensions) {
    for (const Dimension::Row& row : dimension.rows) outline += "\n" + row.label;
  }
  return outline;
}

}  // namespace

void format(std::string_view input) {
  const SourceFile original("a.tspec", std::string(input));
  Diagnostics diagnostics;
  const std::optional<std::string> text = format_source(original, diagnostics);
  require(text.has_value() != diagnostics.has_errors(), "there is text or an error");
  if (!text) return;
  const SourceFile formatted("a.tspec", *text);
  require(same_meaning(input, *text), "the meaning stays", *text);
  require(comments_of(original) == comments_of(formatted), "the comments stay", *text);
  require(format_source(formatted, diagnostics) == text, "formatting is idempotent", *text);
  // Checking takes far longer than formatting, so only some inputs get it.
  if (input.size() % 4 != 0 || input == *text) return;
  require(outline_of(original) == outline_of(formatted), "the checker sees no change", *text);
}

}  // namespace tspec::fuzz
