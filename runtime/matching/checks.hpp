// Judges a command's output. Each function returns nothing if its check holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/frame.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {

struct Mismatch {
  std::string message;  // one line, drawn beside the carets
  std::vector<Note> notes;
  std::string diff;  // unified diff lines, expected (-) against actual (+); may be empty
};

using Verdict = std::optional<Mismatch>;

struct Output {
  std::string_view name;  // as messages call it: "the output", "stdout" or "stderr"
  std::string_view text;
};

// `literal` is the pattern as plain text. These three pass on RegexGaveUp.
Verdict expect_match(Output output, const Regex& regex, std::string_view literal);
Verdict expect_no_match(Output output, const Regex& regex);
Verdict expect_no_match_or_text(Output output, const Regex& regex, std::string_view literal);

Verdict expect_lines(Output output, std::string_view lines);
Verdict expect_no_lines(Output output, std::string_view lines);

enum class Ends { Trimmed, Exact };
Verdict expect_whole(Output output, std::string_view expected, Ends ends);

enum class JsonLayout { OneValue, ValuePerLine };
Verdict expect_json(Output output, std::string_view expected, JsonLayout layout);

}  // namespace tspec
