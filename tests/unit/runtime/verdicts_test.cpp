// The end-to-end suites are judged by tspec itself, so these see from outside that it can fail.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/linux/processes.hpp"
#include "driver/rerun_command.hpp"
#include "driver/workspace.hpp"
#include "runtime/scheduling/executor.hpp"
#include "tests/unit/runtime/folder.hpp"

namespace tspec {
namespace {

struct Case {
  std::string name;
  std::string directives;  // with one % where `right` or `wrong` goes
  std::string right;
  std::string wrong;
  std::string status;
  std::string kind;  // of the first finding

  friend void PrintTo(const Case& shown, std::ostream* stream) { *stream << shown.name; }
};

class Verdict : public InFolder, public testing::WithParamInterface<Case> {
 protected:
  int run(const std::string& variant) {
    std::string directives = GetParam().directives;
    replace_file(path("t.tspec"),
                 "NAME t\n" + directives.replace(directives.find('%'), 1, variant));
    const int status =
        std::system(("cd " + shell_word(folder) + " && TEST_FILTER= " + shell_word(TSPEC_BINARY) +
                     " run t.tspec --json r.json")
                        .c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  nlohmann::json reported() const { return nlohmann::json::parse(read("r.json"))["tests"].at(0); }
};

TEST_P(Verdict, FollowsTheCommand) {
  write("one.json", "1\n");
  ASSERT_EQ(run(GetParam().right), 0);
  EXPECT_EQ(reported()["status"], "pass");

  const bool is_skip = GetParam().status == "skip";
  ASSERT_EQ(run(GetParam().wrong), is_skip ? 0 : 1);
  EXPECT_EQ(reported()["status"], GetParam().status);
  if (!is_skip) EXPECT_EQ(reported()["attempts"][0]["findings"][0]["kind"], GetParam().kind);
}

// `check` holds for the output 1, and not for 2.
Case of_output(std::string name, const std::string& check) {
  return {std::move(name), "RUN echo %\n" + check, "1", "2", "fail", "check"};
}

Case of_command(std::string name, std::string directives, std::string status, std::string kind) {
  return {std::move(name), std::move(directives), "true",
          "false",         std::move(status),     std::move(kind)};
}

std::vector<Case> cases() {
  const std::string passes = "RUN true\nRETURN_CODE 0\n";
  return {
      of_output("Expect", "EXPECT 1"),
      of_output("ExpectNone", "EXPECT_NONE 2"),
      of_output("ExpectRegex", "EXPECT_REGEX 1"),
      of_output("ExpectRegexNone", "EXPECT_REGEX_NONE 2"),
      of_output("ExpectLine", "EXPECT_LINE 1"),
      of_output("ExpectNoLine", "EXPECT_STYLE line\nEXPECT_NONE 2"),
      of_output("ExpectStdout", "EXPECT_STDOUT 1"),
      of_output("ExpectOutput", "EXPECT_OUTPUT 1"),
      of_output("ExpectFile", "EXPECT_FILE one.json"),
      of_output("ExpectJson", "EXPECT_JSON one.json"),
      of_output("Assert", "ASSERT int(strip(output)) == 1"),
      of_output("AssertOnEveryItem",
                "ASSERT [line for line in lines(output) if line != '1'] == []"),
      {"ExpectStderr", "RUN echo 1 >&%\nEXPECT_STDERR 1", "2", "1", "fail", "check"},
      {"LaterStep", passes + "THEN echo %\nEXPECT 1", "1", "2", "fail", "check"},
      {"ReturnCode", "RUN exit %\nRETURN_CODE 3", "3", "0", "fail", "exit-code"},
      {"WillFail", "RUN exit %\nWILL_FAIL", "1", "0", "fail", "exit-code"},
      {"Crash", "RUN %\nASSERT exit_code != 0", "false", "kill -9 $$", "fail", "exit-code"},
      {"Ready", "RUN echo %\nREADY 1\nRETURN_CODE 0", "1", "2", "fail", "ready"},
      {"Leak", "RUN %\nRETURN_CODE 0", "true", "sleep 600 &", "fail", "process-leak"},
      {"Time", passes + "SLO execution_time < %", "10m", "1ns", "fail", "slo"},
      {"Memory", passes + "SLO max_rss_usage < %", "1GB", "1KB", "fail", "slo"},
      {"Timeout", "RUN sleep 0.5\nRETURN_CODE 0\nTIMEOUT %", "60", "1ms", "timeout", "timeout"},
      {"Flood", "RUN %\nEXPECT_NONE n\nOUTPUT_LIMIT 1KB", "true", "yes", "error", "output-limit"},
      {"BadIndex", "RUN true\nASSERT [output][%] == ''", "0", "1", "error", "evaluation"},
      {"Before", passes + "BEFORE echo %\nBEFORE_READY 1", "1", "2", "fail", "background"},
      {"Service", passes + "NEEDS s\n\nSERVICE s\nREADY 1\nRUN %", "echo 1; sleep 600", "false",
       "fail", "service"},
      of_command("DefaultExitCode", "RUN %\nEXPECT_OUTPUT", "fail", "exit-code"),
      of_command("Setup", passes + "SETUP %", "fail", "setup"),
      of_command("Cleanup", passes + "CLEANUP %", "fail", "cleanup"),
      of_command("Build", passes + "\nSUITE\nBUILD %", "error", "build"),
      of_command("Requires", passes + "REQUIRES %", "skip", ""),
  };
}

INSTANTIATE_TEST_SUITE_P(Runner, Verdict, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

class NoNotices : public Notices {
  void note(std::string_view message) override { ADD_FAILURE() << message; }
  void warn(std::string_view message) override { ADD_FAILURE() << message; }
  void error(std::string_view message) override { ADD_FAILURE() << message; }
  void show(const Diagnostic& diagnostic) override { ADD_FAILURE() << diagnostic.message; }
};

using Watchdog = InFolder;

TEST_F(Watchdog, EndsAWorkerThatItsTestHasStoppedButNotOneThatWaits) {
  write("t.tspec",
        "SUITE\nRETURN_CODE 0\nTIMEOUT 10m\n\n"
        "NAME stops its worker\nRUN kill -STOP $PPID; sleep 600\n\n"
        "NAME is silent for longer than the limit\nRUN sleep 5\n");
  NoNotices notices;
  Workspace workspace({.paths = {path("t.tspec")}}, notices, Workspace::Warnings::Show);
  Observer nobody;
  const RunResult run = LocalExecutor().run(
      workspace.compile_all(), {.jobs = 2, .stall_limit = std::chrono::seconds(3)}, nobody);
  ASSERT_EQ(run.tests.at(0).status, Status::Error);
  EXPECT_THAT(run.tests[0].attempts.at(0).findings.at(0).message, testing::HasSubstr("stuck"));
  EXPECT_EQ(run.tests.at(1).status, Status::Pass);
  EXPECT_FALSE(has_children());
}

}  // namespace
}  // namespace tspec
