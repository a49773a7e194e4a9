// Hover documentation for built-in functions and values, taken from the manual's tables.
#pragma once

#include <string>
#include <string_view>

namespace tspec::lsp {

// Both give Markdown, or "" if the manual has no row for the name.
std::string help_on_function(std::string_view name);
std::string help_on_value(std::string_view name);

}  // namespace tspec::lsp
