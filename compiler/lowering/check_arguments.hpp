// Reads the text of one check or SCRUB, and reports what is wrong with it.
#pragma once

#include "compiler/lowering/test_scope.hpp"

namespace tspec {

Template wanted_pattern(const Directive& directive, TestScope& scope);
Template wanted_lines(const Directive& directive, TestScope& scope);
// The condition of an ASSERT. Null after a syntax error.
const Formula* claim_of(const Directive& assertion, TestScope& scope);
void fill_scrub(op::Scrub& step, const Directive& directive, TestScope& scope);

// Reports a missing expected file. Call for each test, because the path may depend on HERE.
void require_expected_file(const Template& written, const Directive& directive, TestScope& scope,
                           const Procedure& procedure);

}  // namespace tspec
