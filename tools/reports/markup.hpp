// Turns text into HTML that shows exactly that text.
#pragma once

#include <string>
#include <string_view>

namespace tspec::reports {

// Any bytes, on one line; safe in an element and in a quoted attribute.
std::string as_html(std::string_view bytes);

// Visible lines painted for a terminal, as a <pre> in the same colours; nothing for no text.
std::string as_html_block(std::string_view painted);

}  // namespace tspec::reports
