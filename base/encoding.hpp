// Detects text that is not UTF-8 (such as UTF-16 or Latin-1), so that errors can name the cause.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

inline constexpr std::string_view kNotUtf8 = "it is not UTF-8 text";

// Valid UTF-8 without NUL.
bool is_utf8_text(std::string_view bytes);

bool starts_with_utf16_mark(std::string_view text);
// Has that mark and a NUL, as nearly any UTF-16 text has.
bool is_marked_as_utf16(std::string_view text);
// That of UTF-8 or of UTF-16.
bool starts_with_byte_order_mark(std::string_view text);
// For a search. UTF-16 becomes UTF-8.
std::string without_byte_order_marks(std::string_view text);

// Why `bytes` cannot be read as JSON, given the message of the parser that gave up.
std::string why_not_json(std::string_view bytes, std::string_view parser_message);

// Checks the nesting depth. Copying or printing a deep value would overflow the stack.
bool is_json_too_deep(std::string_view text);

// Replaces each %XX, as in a URL. Any other % stays.
std::string percent_decoded(std::string_view text);

}  // namespace tspec
