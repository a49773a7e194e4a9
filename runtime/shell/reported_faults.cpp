#include "runtime/shell/reported_faults.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/text.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::bash {
namespace {

constexpr std::size_t kLongestReport = 2000;

// Each matches a line. Numbers are left open, since a SCRUB may have replaced them.
const Regex& failed_import() {
  static const Regex regex(
      R"(^(?:ModuleNotFoundError|ImportError)\b|^Try `python -h'|due to a circular import\))"
      R"(|^[^:]*\bpython[\d.]*: .*(?:can't open file|module))"
      R"(|^Error: Cannot find module '|^Error \[ERR_MODULE_NOT_FOUND\]|\(LoadError\)$)"
      R"(|^Can't open perl script|^Can't locate .* in @INC)"
      R"(|: line \w+: \S+\.(?:ba)?sh: No such file or directory$|: \w+: \.: cannot open )");
  return regex;
}

const Regex& syntax_error() {
  static const Regex regex(
      R"(^IndentationError: |^SyntaxError: (?!.*(?:valid JSON|JSON at |JSON input)))"
      R"(|: line \w+: (?:syntax error(?: near|:) unexpected|unexpected EOF while looking))"
      R"(|^[^:]+: \w+: Syntax error: |aborted due to compilation errors\.$|compilation aborted at )"
      R"(|^\S+\.rb:\w+: syntax error|\(SyntaxError\)$)"
      R"(|^[gmn]?awk: .*\b(?:syntax error|missing \S+ near|unexpected newline))");
  return regex;
}

const Regex& crash_or_missing_program() {
  static const Regex regex(
      R"(Segmentation fault$|\(core dumped\)$|^Aborted$)"
      R"(|: line \w+: +\w+ (?:Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point))"
      // The step's own shell says this of a job that the test has killed.
      R"(|^(?!bash:|\S*/strict\.bash:).*: line \w+: +\w+ Killed)"
      R"(|: line \w+: \S*/[\w-]+: No such file or directory$)"
      R"(|died with <Signals\.SIG(?:SEGV|ABRT|BUS|ILL|FPE)| (?:terminated|killed) by signal (?:4|6|7|8|11)$)"
      R"(|: command not found$|^[^:]+: \w+: [^:]+: not found$|^[^:]*\benv: .*: No such file or directory$)"
      R"(|^[^:]*\bmake[^:]*: .*\] (?:Error 127|Aborted)$)");
  return regex;
}

// As Python, Java, Rust, Ruby and Perl report one. A prompt may stand before it on its line.
// Perl's `die` looks like its own errors, but is how a script fails on purpose.
constexpr std::string_view kOpeningOfException =
    R"(Traceback \(most recent call last\):$|Exception in thread ")"
    R"(|thread '[^']*' (?:\(\w+\) )?panicked at |(?<!\S)\S+:\w+:in [`'].* \([A-Z][\w:]*\)$)"
    R"(|(?:Can't (?:call|locate object) method|Can't use .* ref|Not an? \w+ reference)"
    R"(|Can't (?:take (?:log|sqrt) of|modify non-lvalue|coerce \w+ to)|Modification of (?:a read-only|non-creatable))"
    R"(|Too (?:few|many) arguments for subroutine|Attempt to \w+ (?:disallowed|readonly) key)"
    R"(|(?:Unmatched .|Quantifier follows nothing|Nested quantifiers) in regex)"
    R"(|Illegal (?:division by|modulus) zero|Undefined subroutine).* at .+ line \w+.*\.$)";

// Also those of Node, Go and bash. Their exit codes are ordinary ones.
const Regex& uncaught_exception() {
  static const Regex regex(
      std::string(kOpeningOfException) +
      R"(|^Node\.js v\S+$|^goroutine \w+ \[[^\]]+\]:$)"
      R"(|: line \w+: (?:\S+: unbound variable$|.*: division by 0 \(error token))");
  return regex;
}

std::size_t size_of_prompt(std::string_view report) {
  static const Regex opening{std::string(kOpeningOfException)};
  const auto match = opening.search(trim_end(report));
  return match ? match->begin : 0;
}

// errors.bash writes this in place of the errors that it cannot keep.
const Regex& closed_errors() {
  static const Regex regex("^2>&-$");
  return regex;
}

// Python draws a margin beside all lines of such a report.
constexpr std::string_view kExceptionGroup = "  + Exception Group Traceback";

bool is_indented(std::string_view line) {
  return (line.starts_with(' ') || line.starts_with('\t')) && !line.starts_with(kExceptionGroup);
}

// The program may be quoting one that is indented.
std::vector<std::string_view> lines_of(std::string_view output, const Regex& report) {
  std::vector<std::string_view> lines = split(output, "\n");
  std::erase_if(lines, [&](std::string_view line) {
    return line.empty() || is_indented(line) || line.size() > kLongestReport ||
           !report.search(trim_end(line));
  });
  return lines;
}

std::optional<std::string> find_line(std::string_view output, std::string_view known,
                                     const Regex& report, const char* meaning) {
  const std::string plain = matching::without_colour(output);
  const std::vector<std::string_view> found = lines_of(plain, report);
  if (found.empty()) return std::nullopt;
  const std::string plain_known = matching::without_colour(known);
  const std::vector<std::string_view> old = lines_of(plain_known, report);
  if (found.size() <= old.size()) return std::nullopt;
  const std::set<std::string_view> is_old(old.begin(), old.end());
  return meaning + visible_line(*std::find_if(found.begin(), found.end() - 1,
                                              [&](auto line) { return !is_old.contains(line); }));
}

constexpr const char* kCrashed = "a program crashed or is missing: ";
constexpr const char* kFailedToLoad = "the program failed to load: ";

std::optional<std::string> fault_of_code_in(std::string_view output, std::string_view known) {
  if (auto fault = find_line(output, known, failed_import(), kFailedToLoad)) return fault;
  if (auto fault = find_line(output, known, syntax_error(), kFailedToLoad)) return fault;
  if (auto fault = find_line(output, known, closed_errors(), "a closed stderr may hide a fault: "))
    return fault;
  // The report of an expected failure to load comes with such a line.
  if (failed_import_in(known) || find_line(known, "", syntax_error(), "")) return std::nullopt;
  return find_line(output, known, uncaught_exception(), "a program died of an uncaught error: ");
}

}  // namespace

std::optional<std::string> failed_import_in(std::string_view output) {
  return find_line(output, "", failed_import(), kFailedToLoad);
}

std::string words_of_report(std::string_view coloured) {
  const std::string plain = matching::without_colour(coloured);
  const std::string_view output = plain;
  std::size_t start = output.size();
  for (const auto kind :
       {failed_import, syntax_error, crash_or_missing_program, uncaught_exception}) {
    const std::vector<std::string_view> reports = lines_of(output, kind());
    if (reports.empty()) continue;
    const std::string_view before = output.substr(0, reports[0].data() - output.data());
    start = std::min(start, before.size() + size_of_prompt(reports[0]));
    // These lines come after their message. Node has that below the source line that it marks.
    if (reports[0].starts_with("Node.js")) start = std::min(start, before.rfind("^\n") + 1);
    if (reports[0].starts_with("goroutine"))
      start = std::min({start, before.rfind("panic: "), before.rfind("fatal error: ")});
    if (reports[0].starts_with("Try `python")) start = 0;
  }
  std::vector<std::string_view> lines = split(output.substr(start), "\n");
  // After these reports come the source line, and the output that the program had buffered.
  static const Regex of_ruby_or_perl(R"(^\S+:\w+:in [`']| at .+ line \w+.*\.$)");
  if (of_ruby_or_perl.search(lines[0].substr(0, kLongestReport)))
    std::erase_if(lines, [](std::string_view line) {
      return !of_ruby_or_perl.search(line.substr(0, kLongestReport));
    });
  if (contains(output, kExceptionGroup)) {
    for (std::string_view& line : lines) {
      if (trim(line).starts_with("| ")) line = trim(line).substr(2);
    }
  }
  std::erase_if(lines, is_indented);
  return join(lines, "\n", [](std::string_view line) { return std::string(line); });
}

std::optional<std::string> fault_reported_in(std::string_view output, std::string_view known) {
  auto fault = find_line(output, known, crash_or_missing_program(), kCrashed);
  return fault ? fault : fault_of_code_in(output, known);
}

std::optional<std::string> fault_of_program_in(std::string_view output) {
  static const Regex of_own_shell(
      R"(\A(?:bash|environment|\S*/strict\.bash|\S*-shells/\S+): line \d+: )");
  std::vector<std::string_view> lines = split(output, "\n");
  std::erase_if(lines, [](std::string_view line) { return of_own_shell.search(line).has_value(); });
  const std::string rest = join(lines, "\n", std::identity());
  auto fault = find_line(rest, "", crash_or_missing_program(), kCrashed);
  return fault ? fault : fault_of_code_in(output, "");
}

}  // namespace tspec::bash
