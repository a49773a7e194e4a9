// HTML escaping for reports.
#pragma once

#include <string>
#include <string_view>

namespace tspec::reports {

// Any bytes, on one line; safe in an element and in a quoted attribute.
std::string as_html(std::string_view bytes);

// Converts escaped text with ANSI colours into a <pre> in the same colours; "" for no text.
std::string as_html_block(std::string_view painted);

}  // namespace tspec::reports
