// Finds the checks of a step, reads the text of each, and reports what is wrong with it.
#pragma once

#include <vector>

#include "compiler/lowering/test_scope.hpp"
#include "grammar/expression.hpp"

namespace tspec {

Template wanted_pattern(const Directive& directive, TestScope& scope);
// As in `[ERROR] disk`, where the brackets are meant as text.
void refuse_label_as_set(std::string_view pattern, Span span, Context& context,
                         bool is_whole_check = false);
Template wanted_lines(const Directive& directive, TestScope& scope);
// The condition of an ASSERT. Null after a syntax error.
const Formula* condition_of(const Directive& assertion, TestScope& scope);
void fill_scrub(op::Scrub& step, const Directive& directive, TestScope& scope);

// Reports a missing expected file. Call for each test, because the path may depend on HERE.
void require_expected_file(const Template& written, const Directive& directive, TestScope& scope,
                           const Procedure& procedure);

// These reject negative checks that would pass whatever the command prints.
// For an EXPECT_NONE or EXPECT_REGEX_NONE, whose text is `lowered`.
void check_forbidden_text(const Template& lowered, bool is_regex, const Directive& check,
                          TestScope& scope);

// For the regexes that an ASSERT requires not to match.
void check_forbidden_patterns(const Expr& claim, Context& context);

struct PlacedCheck {
  const Directive* directive;
  Stream stream;
  const Directive* chosen_by;  // the STREAM; null if there is none
};

// WAIT, SEND and the like.
bool is_in_dialogue(const Directive& directive);
// Whether it is an ASSERT that can be judged while the command runs.
bool watches_screen(const Step& assertion);

// EXPECT_NONE and EXPECT_REGEX_NONE.
bool is_negative(const Directive& check);
// Those that describe the whole output, such as EXPECT_OUTPUT.
bool is_snapshot(const Directive& check);

// What a lone STREAM of the test or its defaults names.
Stream stream_of_test(TestScope& scope, const Layers& test);

// The checks of the output and the ASSERTs of `step`, which is `test` itself or one of its THENs.
// A lone STREAM above the first THEN holds for the whole test. Any other holds for the checks
// below it in its own step.
std::vector<PlacedCheck> checks_of(TestScope& scope, const Layers& test, const Layers& step);

}  // namespace tspec
