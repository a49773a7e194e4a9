// Checks on a command's output. Each returns nothing if it passes, or else the mismatch.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/frame.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

// Why a check failed. Holds raw bytes, a few kilobytes at most; apply visible() before display.
struct Mismatch {
  std::string message;  // one line, drawn beside the carets
  std::vector<Note> notes;
  std::string diff;  // unified diff lines, expected (-) against actual (+); may be empty
};

using MaybeMismatch = std::optional<Mismatch>;

struct Output {
  std::string_view name;  // as messages call it: "the output", "stdout" or "stderr"
  std::string_view text;
};

// `literal` is the pattern as plain text. These three may throw RegexGaveUp.
MaybeMismatch expect_match(Output output, const Regex& regex, std::string_view literal);
MaybeMismatch expect_no_match(Output output, const Regex& regex);
MaybeMismatch expect_no_match_or_text(Output output, const Regex& regex, std::string_view literal);

// Whole, consecutive lines. Blank space around `lines` and at the end of any line is ignored. The
// later lines must all be indented as written, or all as written plus the first line's indentation.
MaybeMismatch expect_lines(Output output, std::string_view lines);
MaybeMismatch expect_no_lines(Output output, std::string_view lines);

// Applies a negative check to the output, and again to the output as it looks on a screen: without
// colour codes and the CR of CRLF, unless `forbidden`, the check's text, names those.
MaybeMismatch expect_absent(Output output, std::string_view forbidden,
                            const std::function<MaybeMismatch(Output)>& check);

enum class Exactness { ButLastNewline, EveryByte };
MaybeMismatch expect_whole(Output output, std::string_view expected, Exactness exactness);

enum class JsonLayout { OneValue, ValuePerLine };
// Key order does not count, and numbers are compared by their exact decimal value.
MaybeMismatch expect_json(Output output, std::string_view expected, JsonLayout layout);

// The parse error in this expected text, if any, as "line 3, column 7: ...".
std::optional<std::string> json_problem(std::string_view text, JsonLayout layout);

}  // namespace tspec
