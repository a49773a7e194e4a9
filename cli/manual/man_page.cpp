// tspec(1), in roff.
#include <fmt/core.h>

#include "base/strings.hpp"
#include "cli/manual/usage.hpp"
#include "grammar/directives.hpp"

namespace tspec::manual {
namespace {

constexpr const char* kBeginning =
    R"roff(.TH TSPEC 1 "" "tspec )roff" TSPEC_VERSION R"roff(" "User Commands"
.nh
.ad l
.SH NAME
tspec \- test command\-line programs
.SH SYNOPSIS
.B tspec
.I command
.RI [ option ...]
.RI [ argument ...]
.SH DESCRIPTION
tspec runs suites: text files, usually named
.IR *.tspec ,
in which each test names a command and says what must come of it.
.B tspec init
writes a first one.
.PP
.RS
.EX
NAME rejects an unknown flag
RUN sort \-\-bogus
EXPECT_STDERR unrecognized option
RETURN_CODE 2
.EE
.RE
)roff";

constexpr const char* kEnding = R"roff(.SH SEE ALSO
The tutorial and the full reference are in
.I share/doc/tspec
under the prefix of the installation.
)roff";

// Text that roff neither obeys nor turns into typographic signs.
std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '`': out += "\\(ga"; break;
      case '^': out += "\\(ha"; break;
      case '~': out += "\\(ti"; break;
      case '\n': out += "\n\\&"; break;
      default: out += c;
    }
  }
  return out;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::string entry(std::string_view term, std::string_view help) {
  return fmt::format(".TP\n{}\n{}\n", term, roff(help));
}

std::string value_of(const Parameter& parameter) {
  if (!parameter.choices.empty()) return bold(join(parameter.choices, "|"));
  return italic(parameter.placeholder) + (parameter.takes_many ? "..." : "");
}

std::string term_of(const Parameter& option) {
  std::string names = bold(join(option.names, ", "));
  if (option.value == Value::None) return names;
  return names +
         (option.value == Value::Optional ? "[=" + value_of(option) + "]" : " " + value_of(option));
}

std::string synopsis(const Usage& usage) {
  std::string line = bold(usage.path);
  if (!usage.commands.empty()) return line + " " + italic("command");
  for (const Parameter& option : usage.options) {
    if (option.is_required) line += " " + term_of(option);
  }
  if (usage.options.size() > 1) line += " [" + italic("option") + "...]";
  for (const Parameter& operand : usage.operands)
    line += operand.is_required ? " " + value_of(operand) : " [" + value_of(operand) + "]";
  return line;
}

std::string section_of(const Usage& usage) {
  std::string text =
      fmt::format(".SS {}\n{}\n.PP\n{}\n", roff(usage.path), synopsis(usage), roff(usage.help));
  for (const Parameter& operand : usage.operands) text += entry(value_of(operand), operand.help);
  for (const Parameter& option : usage.options) {
    if (option.names.back() != "--help") text += entry(term_of(option), option.help);
  }
  return usage.footer.empty() ? text : text + ".PP\n" + roff(usage.footer) + "\n";
}

}  // namespace

std::string man_page(const Usage& top) {
  std::string page = std::string(kBeginning) + ".SH OPTIONS\n";
  for (const Parameter& option : top.options) page += entry(term_of(option), option.help);
  page += ".PP\nEvery command takes " + bold("--help") + " too.\n.SH COMMANDS\n";
  for (const Usage* usage : flatten(top)) {
    if (usage != &top) page += section_of(*usage);
  }
  page += ".SH DIRECTIVES\nEach is shown with an example of its text.\n";
  for (const DirectiveSpec& directive : all_directives())
    page += entry(bold(directive.name) + " " + roff(directive.example), directive.help);
  return page + ".SH EXIT STATUS\n" + roff(top.footer) + "\n" + kEnding;
}

}  // namespace tspec::manual
