// Spots the first line of a report from ASan, LSan, MSan, TSan or UBSan in a stream.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

// Looks at the lines of `text` that reach past `from`. Gives the line, or nothing.
std::string find_sanitizer_report(std::string_view text, std::size_t from);

}  // namespace tspec
