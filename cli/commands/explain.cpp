// tspec explain
#include <fmt/core.h>

#include "base/codes.hpp"
#include "base/strings.hpp"
#include "cli/commands/commands.hpp"
#include "cli/stream.hpp"
#include "driver/options.hpp"
#include "grammar/directives.hpp"

namespace tspec {
namespace {

std::string example(std::string_view heading, std::string_view suite) {
  if (suite.empty()) return "";
  std::string text = fmt::format("\n{}:\n\n", heading);
  for (const std::string_view line : split(trim_end(suite), "\n")) {
    text += line.empty() ? "\n" : fmt::format("    {}\n", line);
  }
  return text;
}

std::string_view severity_of(const CodeSpec& spec) {
  return spec.severity == Severity::Error ? "error" : "warning";
}

std::string explanation(std::string_view subject) {
  std::string index;
  std::vector<std::string_view> names;
  for (const CodeSpec& spec : all_codes()) {
    const std::string title = fmt::format("{}[{}]", severity_of(spec), spec.name);
    if (subject == spec.name || subject == title) {
      return fmt::format("{}\n\n{}\n{}{}", title, spec.explanation, example("Wrong", spec.wrong),
                         example("Right", spec.right));
    }
    index += title + "\n";
    names.push_back(spec.name);
  }
  if (subject.empty()) return index;
  if (const DirectiveSpec* spec = find_directive(subject)) {
    return fmt::format("{}\n\n{}\n", trim_end(fmt::format("{} {}", spec->name, spec->example)),
                       spec->help);
  }
  for (const DirectiveSpec& spec : all_directives()) names.push_back(spec.name);
  throw UserError(fmt::format("`{}` is no code or directive: {}", subject,
                              did_you_mean(subject, names, "`tspec explain` lists the codes")));
}

}  // namespace

void add_explain(Subcommand top) {
  Subcommand command = top.subcommand("explain", "Explain a diagnostic or a directive");
  auto& code = command.make<std::string>();
  command.option("code", code, "", "Such as no-check or EXPECT (default: list all codes)");
  command.action([&] {
    standard_output().write(explanation(code));
    return kAllWell;
  });
}

}  // namespace tspec
