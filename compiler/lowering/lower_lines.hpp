// Reads lines of expected output: their markers, escapes and placeholders.
#pragma once

#include <span>

#include "compiler/lowering/test_scope.hpp"

namespace tspec {

std::vector<op::ExpectedLine> lower_lines(std::span<const Text> lines, Dialect dialect,
                                          const Directive& directive, TestScope& scope);

// The lines of an EXPECT_LIKE or EXPECT_UNORDERED.
std::vector<op::ExpectedLine> lower_line_check(const Directive& directive, TestScope& scope);

// The names of the groups in a directive's (re) lines.
std::vector<std::string> line_group_names(const Directive& directive, TemplateMaker& templates);

// `lowered` was made of these fragments.
op::Written written_form(const Fragments& fragments, const Template& lowered, Scope& scope);

// The directive, as if `part` were all its text.
Directive narrowed_to(const Directive& directive, Text part);

}  // namespace tspec
