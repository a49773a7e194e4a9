// Spots the first line of a report from ASan, LSan, MSan, TSan or UBSan in a stream.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

// Scans the lines of `text` that extend past offset `from`. Returns the line found, or "".
std::string find_sanitizer_report(std::string_view text, std::size_t from);

}  // namespace tspec
