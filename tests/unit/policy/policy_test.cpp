// Every combination of annotation, policy and exclusion, from the text of a suite to a verdict.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "compiler/check.hpp"
#include "compiler/codegen/jit.hpp"
#include "compiler/expand/expand.hpp"
#include "runtime/attempt/worker_context.hpp"
#include "runtime/policy/novelty.hpp"
#include "runtime/policy/treatment.hpp"
#include "runtime/process/capture.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::int64_t kDay = 86'400;
constexpr std::int64_t kExpiry = 1'898'553'600;  // 2030-03-01

// A project of one suite, checked and compiled at a given time.
class Project : private Disk {
 public:
  Project(std::string policy, std::string suite, std::int64_t now)
      : policy_(std::move(policy)), suite_(std::move(suite)), now_(now) {
    Diagnostics diagnostics;
    program_ = check({.root = "/p",
                      .working_folder = "/p",
                      .project_file = "/p/project.tspec",
                      .suites = {"/p/s.tspec"},
                      .now = now},
                     *this, diagnostics);
    tests = expand(*program_, world_, {}, diagnostics).tests;
    for (const Diagnostic& diagnostic : diagnostics.sorted()) codes.push_back(diagnostic.code);
    if (diagnostics.has_errors()) return;
    Roots roots;
    for (const Test& test : tests) roots.procedures.push_back(test.procedure);
    jit_.emplace(*program_, find_shapes(*program_, roots),
                 RuntimeEntries{operation_entries(), library_entries()});
  }

  Treatment treatment(const Test& test, bool is_new = false,
                      const RetryOptions& options = {}) const {
    return treat(test.identity, read_traits(test, {{}, jit_->code(), &world_}, now_),
                 program_->policy, is_new, options);
  }

  std::vector<Test> tests;
  std::vector<Code> codes;

 private:
  std::string read(const std::filesystem::path& path) const override {
    return path.stem() == "project" ? policy_ : suite_;
  }
  bool has_file(const std::filesystem::path& /*path*/) const override { return true; }
  std::filesystem::path identity(const std::filesystem::path& path) const override { return path; }

  std::string policy_;
  std::string suite_;
  std::int64_t now_;
  World world_{"/p"};
  std::unique_ptr<Program> program_;
  std::optional<Jit> jit_;
};

// `script` has P or F for each attempt; its last letter goes on for ever.
TestResult play(const Treatment& treatment, std::string_view script, std::size_t budget = 1000,
                double seconds = 0) {
  TestResult result;
  do {
    const char letter = script[std::min(result.attempts.size(), script.size() - 1)];
    result.attempts.push_back(treatment.instead.value_or(
        AttemptResult{.status = letter == 'P' ? Status::Pass : Status::Fail, .seconds = seconds}));
  } while (wants_another(treatment, result.attempts, budget));
  decide(treatment, false, result);
  return result;
}

struct Annotation {
  const char* of_suite;
  const char* of_test;
  bool applies;  // before its date
  bool expires;
};

constexpr auto kAnnotations = std::to_array<Annotation>({
    {"", "", false, false},
    {"", "FLAKY reason=r\n", true, false},
    {"", "FLAKY until=2030-03-01\n", true, true},
    {"", "FLAKY until=1898553600 reason=\"r\" suites=x,s if row >= 0\n", true, true},
    {"", "FLAKY reason=r suites=other\n", false, false},
    {"", "FLAKY reason=r if row < 0\n", false, false},
    {"FLAKY reason=r\n", "", true, false},
    {"FLAKY until=2030-03-01\n", "", true, true},
    {"FLAKY reason=r\n", "FLAKY off\n", false, false},
});

struct Case {
  bool is_flaky, is_quarantined, is_disabled, is_fix, is_new, retries_automatically, retries_itself,
      no_auto_retry, prevents;
};

struct Expected {
  std::size_t attempts;
  Status status;
  bool fails_run;
  bool operator==(const Expected&) const = default;
};

// The rules as the manual states them.
Expected expected_of(const Case& given, std::string_view script) {
  const bool is_fix = given.is_fix && !given.no_auto_retry;
  const bool is_detected = given.is_new && !given.no_auto_retry;
  const bool must_count = given.prevents || is_fix;
  if (given.is_disabled && !must_count) return {1, Status::Skip, false};
  const bool counts = must_count || !(given.is_flaky || given.is_quarantined);

  std::size_t attempts = is_fix ? 21 : 11;
  if (!is_fix && !is_detected) {
    const std::size_t most = given.retries_automatically && !given.no_auto_retry
                                 ? 4
                                 : 1 + static_cast<std::size_t>(given.retries_itself);
    attempts = std::min(most - 1, script.find('P')) + 1;
  }
  const std::string_view seen = script.substr(0, attempts);
  if (seen.find('F') == std::string_view::npos) return {attempts, Status::Pass, false};
  if (seen.find('P') == std::string_view::npos)
    return {attempts, counts ? Status::Fail : Status::Suppressed, counts};
  return {attempts, Status::Flaky, counts && (is_fix || is_detected)};
}

void expect_case(const Treatment& treatment, const Case& given, const std::string& what) {
  for (const std::string_view script : {"P", "F", "FP", "FFP", "PF", "PPPPPPPPPPPPF"}) {
    const TestResult result = play(treatment, script);
    const Expected wanted = expected_of(given, script);
    ASSERT_TRUE((Expected{result.attempts.size(), result.status, result.fails_run()} == wanted))
        << what << script << " gave " << status_name(result.status) << " after "
        << result.attempts.size();
    const auto has = [&](std::string_view mark) {
      return std::ranges::count(result.marks, mark) == 1;
    };
    ASSERT_EQ(
        std::tuple(has(kNoAutoRetryMark), has(kNoSuppressionMark), has(kQuarantinedMark),
                   has(kDisabledMark)),
        std::tuple(given.no_auto_retry, given.prevents, given.is_quarantined, given.is_disabled))
        << what;
  }
}

// A test for each set of these, named by its bits.
constexpr std::array kOwn = {"RETRY 1\n", "NO_AUTO_RETRY\n", "PREVENT_FAILURE_SUPPRESSION\n",
                             "TAGS no_auto_retry\n", "TAGS prevent_failure_suppression\n"};
constexpr std::array kEntries = {"QUARANTINE s.{} reason=r\n", "DISABLE s.{} reason=r\n",
                                 "ATTEMPT_TO_FIX s.{}\n"};

bool has_bit(unsigned bits, unsigned bit) { return (bits >> bit & 1U) != 0; }
bool prevents(unsigned bits) { return has_bit(bits, 2) || has_bit(bits, 4); }

Project every_combination(const Annotation& annotation, bool retries, std::int64_t now) {
  std::string policy = retries ? "POLICY\nAUTO_RETRY 3\n" : "POLICY\n";
  std::string suite =
      fmt::format("SUITE\nRUN true\nRETURN_CODE 0\nMATRIX row = [0, 1]\n{}", annotation.of_suite);
  for (unsigned bits = 0; bits < 1U << (kOwn.size() + kEntries.size()); ++bits) {
    // That is an error, which has a test of its own.
    if (prevents(bits) && *annotation.of_suite == '\0' && *annotation.of_test != '\0') continue;
    suite += fmt::format("\nNAME {}\n{}", bits, annotation.of_test);
    for (unsigned i = 0; i < kOwn.size(); ++i) suite += has_bit(bits, i) ? kOwn.at(i) : "";
    for (unsigned i = 0; i < kEntries.size(); ++i) {
      if (has_bit(bits, kOwn.size() + i)) policy += fmt::format(fmt::runtime(kEntries.at(i)), bits);
    }
  }
  return {policy, suite, now};
}

TEST(Policy, EveryCombinationOfAnnotationPolicyAndExclusion) {
  std::size_t cases = 0;
  for (const Annotation& annotation : kAnnotations) {
    for (const auto& [now, retries] :
         {std::pair(kExpiry - 1, false), {kExpiry - 1, true}, {kExpiry, false}, {kExpiry, true}}) {
      const Project project = every_combination(annotation, retries, now);
      for (const tspec::Test& test : project.tests) {
        const auto bits = static_cast<unsigned>(std::stoi(test.identity.name));
        for (const bool is_new : {false, true}) {
          const Case given{annotation.applies && (!annotation.expires || now < kExpiry),
                           has_bit(bits, 5),
                           has_bit(bits, 6),
                           has_bit(bits, 7),
                           is_new,
                           retries,
                           has_bit(bits, 0),
                           has_bit(bits, 1) || has_bit(bits, 3),
                           prevents(bits)};
          ASSERT_NO_FATAL_FAILURE(
              expect_case(project.treatment(test, is_new), given,
                          fmt::format("{} at {}: {}{}", test.identity.id, now, annotation.of_suite,
                                      annotation.of_test)));
          ++cases;
        }
      }
    }
  }
  EXPECT_EQ(cases, (4 * 256 + 5 * 64) * 4 * 2 * 2);
}

Project one_test(const std::string& policy, const std::string& more, std::int64_t now = 0) {
  return {"POLICY\n" + policy, "NAME t\nRUN true\nRETURN_CODE 0\n" + more, now};
}

TEST(Policy, WarnsForFourteenDaysBeforeExpiry) {
  const auto codes_at = [](std::int64_t now) {
    return one_test("", "FLAKY until=2030-03-01\n", now).codes;
  };
  EXPECT_THAT(codes_at(kExpiry - 14 * kDay - 1), IsEmpty());
  EXPECT_THAT(codes_at(kExpiry - 14 * kDay), ElementsAre(Code::FlakyExpiring));
  EXPECT_THAT(codes_at(kExpiry - 1), ElementsAre(Code::FlakyExpiring));
  EXPECT_THAT(codes_at(kExpiry), IsEmpty());
}

TEST(Policy, RefusesWhatCannotBeMeant) {
  for (const char* more : {"FLAKY if true\n", "FLAKY reason=\"\"\n", "FLAKY until=20300301\n",
                           "FLAKY until=2030-02-30\n", "RETRY many\n",
                           "DISABLE_CHECKS process-leak\n", "TRACKING off\n"}) {
    EXPECT_THAT(one_test("", more).codes, ElementsAre(Code::BadArgument)) << more;
  }
  for (const char* more : {"FLAKY reason=r\nPREVENT_FAILURE_SUPPRESSION\n",
                           "FLAKY reason=r\nTAGS prevent_failure_suppression\n",
                           "DISABLE_CHECKS process-leak reason=r\nTRACKING off reason=r\n"}) {
    EXPECT_THAT(one_test("", more).codes, ElementsAre(Code::ConflictingDirectives)) << more;
  }
  for (const char* policy : {"QUARANTINE s.t\n", "DISABLE s.t u reason=r\n", "AUTO_RETRY -1\n",
                             "EARLY_FLAKE_DETECTION x\n"}) {
    EXPECT_THAT(one_test(policy, "").codes, ElementsAre(Code::BadArgument)) << policy;
  }
  EXPECT_THAT(one_test("ADVISORY process-leek\n", "").codes, ElementsAre(Code::UnknownName));
}

TEST(Policy, RepeatsANewTestByItsFirstDuration) {
  const Project project = one_test("", "");
  const Treatment treatment = project.treatment(project.tests[0], true);
  for (const auto& [seconds, repeats] : {std::pair(5.0, 10U),
                                         {5.1, 5},
                                         {10, 5},
                                         {10.1, 3},
                                         {30, 3},
                                         {30.1, 2},
                                         {300, 2},
                                         {301, 0}}) {
    EXPECT_EQ(play(treatment, "P", 0, seconds).attempts.size(), repeats + 1) << seconds;
  }
}

TEST(Policy, TheBudgetPaysOnlyForAutomaticRetries) {
  const Project project = one_test("AUTO_RETRY 5\n", "RETRY 2\n");
  const Treatment treatment = project.treatment(project.tests[0]);
  EXPECT_EQ(play(treatment, "F", 0).attempts.size(), 3);
  EXPECT_EQ(play(treatment, "F", 1).attempts.size(), 4);
  EXPECT_THAT(play(treatment, "F", 1).remarks, ElementsAre(testing::HasSubstr("budget")));
  EXPECT_THAT(play(treatment, "F", 3).remarks, IsEmpty());
}

TEST(Policy, FollowsTheCommandLine) {
  const Project project = one_test("", "RETRY 2\n");
  const auto with = [&](const RetryOptions& options, std::string_view script) {
    return play(project.treatment(project.tests[0], false, options), script);
  };
  EXPECT_TRUE(with({.fails_on_flaky = true}, "FP").fails_run());
  EXPECT_EQ(with({.runs = 7}, "P").attempts.size(), 7);
  EXPECT_TRUE(with({.runs = 7}, "FP").fails_run());
}

TEST(Policy, RepeatsThatWereCutShortAreNoPass) {
  TestResult result{.attempts = {{.status = Status::Pass}}};
  decide({.repeating = Treatment::Repeating::FixedCount, .more_attempts = 20}, true, result);
  EXPECT_EQ(result.status, Status::Cancelled);
}

TEST(Novelty, GivesUpOnlyWhenOverThirtyAndOverThirtyPercentAreNew) {
  const auto is_on = [](std::size_t total, std::size_t fresh) {
    std::vector<tspec::Test> tests(total);
    std::string listed = std::string(kByteOrderMark);
    for (std::size_t i = 0; i < total; ++i) {
      tests[i].identity.id = fmt::format("s.{}", i);
      if (i >= fresh) listed += fmt::format("{}s.{}\r\n", i % 2 == 0 ? "0123456789abcdef " : "", i);
    }
    return why_not_detect(tests, read_known_ids(listed)).empty();
  };
  EXPECT_TRUE(is_on(31, 30));
  EXPECT_TRUE(is_on(200, 60));
  EXPECT_FALSE(is_on(200, 61));
  EXPECT_FALSE(is_on(5, 5));
}

TEST(Sanitizers, AreToldFromTextThatOnlyMentionsThem) {
  for (const std::string_view line :
       {"==7==ERROR: AddressSanitizer: heap-use-after-free", "WARNING: ThreadSanitizer: data race",
        "a.c:3:14: runtime error: signed integer overflow",
        "\x1b[1ma.c:3:14:\x1b[1m\x1b[31m runtime error: \x1b[0moverflow"}) {
    const std::string text = fmt::format("before\n{}\nafter\n", line);
    EXPECT_EQ(find_sanitizer_report(text, 0), line);
    EXPECT_EQ(find_sanitizer_report(text, text.size()), "");
  }
  for (const std::string_view text : {"panic: runtime error: index out of range",
                                      "built with AddressSanitizer: yes", "12: runtime error: x"}) {
    EXPECT_EQ(find_sanitizer_report(text, 0), "") << text;
  }
}

}  // namespace
}  // namespace tspec
