#include "tests/unit/reports/sample_run.hpp"

#include "base/visible.hpp"

namespace tspec {

TestResult& SampleRun::add(Status status, const std::string& name, const std::string& suite) {
  const SourceFile& file = files_.emplace_back(
      "tests/" + suite + ".tspec", "NAME sorts numbers\nRUN sort\nEXPECT_LINE 9 apples\n");
  const std::string id = suite + "." + name;
  run.tests.push_back({.test = {id, suite, name, Span{&file, 0, 18}},
                       .status = status,
                       .attempts = {{.status = status, .seconds = 0.002}},
                       .rerun_command = "tspec run --id '" + id + "'"});
  return run.tests.back();
}

TestResult& SampleRun::add_skip(const std::string& name, const std::string& reason) {
  TestResult& result = add(Status::Skip, name);
  result.attempts[0].skip_reason = reason;
  return result;
}

TestResult& SampleRun::add_never_started(const std::string& name) {
  TestResult& result = add(Status::Cancelled, name);
  result.attempts.clear();
  return result;
}

TestResult& SampleRun::add_failure() {
  TestResult& result = add(Status::Fail, "sorts numbers");
  result.attempts[0].command = R"(printf '9 apples.\n' | sort)";
  result.attempts[0].findings = {{.kind = "check",
                                  .location = Span{&files_.back(), 28, 48},
                                  .message = "no line of the output is this",
                                  .notes = {{"nearest, line 1", "\"9 apples.\""}}}};
  return result;
}

TestResult& SampleRun::add_repeated(Status status, const std::string& name,
                                    const std::vector<Status>& attempts) {
  TestResult& result = add(status, name);
  result.attempts.clear();
  for (const Status outcome : attempts) {
    const std::string number = std::to_string(result.attempts.size() + 1);
    AttemptResult attempt{.status = outcome, .seconds = 0.002, .command = "sort"};
    attempt.logs = {{"output", "printed " + number + "\n"}};
    if (is_failure(outcome))
      attempt.findings = {{"check", Span{&files_.back(), 28, 48}, "cause " + number}};
    result.attempts.push_back(attempt);
  }
  return result;
}

TestResult& SampleRun::add_hostile(Status status) {
  const std::string text = hostile_text();
  TestResult& result = add(status, text, text);
  AttemptResult& attempt = result.attempts[0];
  attempt.command = text;
  attempt.skip_reason = text;
  attempt.findings = {{"check", result.test.location, text, {{text, text}}, "-" + text},
                      {"process-leak", {}, "::error " + text}};
  attempt.context = attempt.findings;
  attempt.logs = {{text, text, 7, text}};
  if (status == Status::Flaky || status == Status::Suppressed) {
    attempt.status = Status::Fail;
    result.attempts.resize(3, AttemptResult(attempt));
    if (status == Status::Flaky) result.attempts.back().status = Status::Pass;
  }
  result.remarks = {text};
  return result;
}

std::string hostile_text() {
  std::string text;
  for (char byte = 0; byte < 32; ++byte) text += byte;
  return text +
         "\xff\xc3 \xef\xbf\xbf \x1b[31m ]]> <&\" \\# TODO # skip\n::error x\n##[error] ##vso[x]\n"
         "...\n\nok 99\nBail out!\n9 passed, 0 failed, 0 skipped\n\\";
}

bool is_visible(std::string_view text) { return visible(text) == text; }

std::string numbered_lines(int count) {
  std::string text;
  for (int number = 1; number <= count; ++number) text += "line " + std::to_string(number) + "\n";
  return text;
}

}  // namespace tspec
