// Turns arbitrary bytes into text that is safe on a terminal and in XML or JSON. All text passes
// through here on its way to a report, a log or the history, so this is where secrets are hidden.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tspec {

// Control characters, invisible characters and bytes that are not UTF-8 become escapes such as
// \r, \x1b and \u202e. Tabs and newlines stay. Applying it twice changes nothing.
std::string visible(std::string_view bytes);

// The same on one line: tabs and newlines are escaped too.
std::string visible_line(std::string_view bytes);

// One line in double quotes, with quotes and backslashes escaped; cut after `limit` bytes.
std::string in_quotes(std::string_view bytes, std::size_t limit = 200);

// Like in_quotes, but neither truncated nor redacted. For building values, not for display.
std::string string_literal(std::string_view bytes);

// CI services treat "##[", "##vso[" and "##teamcity[" anywhere in a log line as commands. This
// disables them by replacing the second # with `hash`.
std::string without_ci_markers(std::string text, std::string_view hash = "\\x23");

// At most `limit` bytes from the start or the end, never splitting a character or a secret.
std::string_view first_bytes(std::string_view text, std::size_t limit);
std::string_view last_bytes(std::string_view text, std::size_t limit);

// first_bytes, with "..." after it if anything was cut.
std::string clipped(std::string_view text, std::size_t limit);

// Whether a regex or a string in quotes spells out Escape, a bell, a backspace or a return.
bool names_terminal_control(std::string_view source);

inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }
std::size_t count_characters(std::string_view text);

}  // namespace tspec
