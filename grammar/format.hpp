// The source formatter, and a check that formatting changed only the layout.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "grammar/syntax.hpp"

namespace tspec {

// The file in its standard layout. Nothing, after an error, if its lines cannot be read.
std::optional<std::string> format_source(const SourceFile& file, Diagnostics& diagnostics);

// Whether both texts can be read, and give the checker the same blocks, directives and cells.
bool same_meaning(std::string_view one, std::string_view other);

// format_source, for text that will overwrite the user's file. Throws std::logic_error if
// formatting would change the meaning.
std::optional<std::string> format_safely(const SourceFile& file, Diagnostics& diagnostics);

// Aligns a TABLE: one line, without indentation, for each line of the text that is not empty.
std::vector<std::string> format_table(const Text& text);

}  // namespace tspec
