// Reports unknown suite names in `FLAKY suites=`, which would otherwise silently match nothing.
#pragma once

#include "compiler/load/suite_index.hpp"

namespace tspec {

// An option's value, without its quotes if it has any.
std::string_view unquoted(const Expr& value);
std::vector<std::string> named_suites(const Expr& value);

void check_flaky_suites(Context& context, const SuiteIndex& index, const Unit& unit);

}  // namespace tspec
