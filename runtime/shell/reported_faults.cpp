#include "runtime/shell/reported_faults.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"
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

// As Python, Node, Java, Rust, Go, Ruby, Perl and bash report one. Their exit codes are ordinary
// ones. Python's may follow a prompt on the same line.
const Regex& uncaught_exception() {
  static const Regex regex(
      R"(Traceback \(most recent call last\):$|^Node\.js v\S+$|^Exception in thread ")"
      R"(|^thread '.*' (?:\(\w+\) )?panicked at |^goroutine \w+ \[[^\]]+\]:$)"
      R"(|^\S+:\w+:in [`'].* \([A-Z][\w:]*\)$)"
      R"(|^(?:Can't (?:call|locate object) method|Can't use .* ref|Not an? \w+ reference)"
      R"(|Illegal (?:division by|modulus) zero|Undefined subroutine).* at .+ line \w+.*\.$)"
      R"(|: line \w+: (?:\S+: unbound variable$|.*: division by 0 \(error token))");
  return regex;
}

// errors.bash writes this in place of the errors that it cannot keep.
const Regex& closed_errors() {
  static const Regex regex("^2>&-$");
  return regex;
}

constexpr std::string_view kTraceback = "Traceback (most recent call last):";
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
  const std::vector<std::string_view> found = lines_of(output, report);
  if (found.empty()) return std::nullopt;
  const std::vector<std::string_view> old = lines_of(known, report);
  if (found.size() <= old.size()) return std::nullopt;
  const std::set<std::string_view> is_old(old.begin(), old.end());
  return meaning + visible_line(*std::find_if(found.begin(), found.end() - 1,
                                              [&](auto line) { return !is_old.contains(line); }));
}

constexpr const char* kFailedToLoad = "the program failed to load: ";

}  // namespace

std::optional<std::string> failed_import_in(std::string_view output) {
  return find_line(output, "", failed_import(), kFailedToLoad);
}

std::string words_of_report(std::string_view output) {
  std::size_t start = output.size();
  for (const auto kind :
       {failed_import, syntax_error, crash_or_missing_program, uncaught_exception}) {
    const std::vector<std::string_view> reports = lines_of(output, kind());
    if (reports.empty()) continue;
    const std::string_view before = output.substr(0, reports[0].data() - output.data());
    const std::size_t prompt = contains(reports[0], kTraceback) ? reports[0].find(kTraceback) : 0;
    start = std::min(start, before.size() + prompt);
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

std::optional<std::string> fault_of_code_in(std::string_view output, std::string_view known) {
  if (auto fault = find_line(output, known, failed_import(), kFailedToLoad)) return fault;
  if (auto fault = find_line(output, known, syntax_error(), kFailedToLoad)) return fault;
  if (auto fault = find_line(output, known, closed_errors(), "a closed stderr may hide a fault: "))
    return fault;
  // The report of an expected failure to load comes with such a line.
  if (!lines_of(known, failed_import()).empty() || !lines_of(known, syntax_error()).empty())
    return std::nullopt;
  return find_line(output, known, uncaught_exception(), "a program died of an uncaught error: ");
}

std::optional<std::string> fault_reported_in(std::string_view output, std::string_view known) {
  auto fault =
      find_line(output, known, crash_or_missing_program(), "a program crashed or is missing: ");
  return fault ? fault : fault_of_code_in(output, known);
}

}  // namespace tspec::bash
