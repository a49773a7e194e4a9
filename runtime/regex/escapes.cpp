// The backslash escapes that stand for one character.
#include "runtime/regex/pattern_reader.hpp"

#include <fmt/core.h>

#include <string>

#include "runtime/regex/regex.hpp"

namespace tspec::regex {
namespace {

// Most unknown escapes mean something in Perl or PCRE, so the fix is Python's way to say that.
std::string fix_for_unknown(char letter) {
  switch (letter) {
    case 'h': return R"(write `[ \t]`)";
    case 'H': return R"(write `[^ \t]`)";
    case 'R': return R"(write `\r?\n`)";
    case 'e': return R"(write `\x1b`)";
    case 'z': return R"(write `\Z` for the end of the text)";
    case 'K': return "use a look-behind, `(?<=...)`, or capture the part you want";
    case 'Q':
    case 'E': return "put a backslash before each special character instead";
    case 'p':
    case 'P': return R"(use `\w`, `\d` or a set; `[^\W\d_]` is any letter)";
    case 'g':
    case 'k': return R"(refer to a group with `\1` or `(?P=name)`)";
    case 'c':
    case 'o': return R"(write the character's code, as in `\x1b`)";
    case 'A':
    case 'B':
    case 'Z': return "move it out of the `[...]`";
    default: return fmt::format(R"(write `\\{0}` for a backslash and then {0})", letter);
  }
}

char32_t read_hexadecimal(PatternReader& reader, std::size_t start, std::size_t length) {
  const std::string escape(reader.since(start));
  const std::string digits(reader.take_run("0123456789abcdefABCDEF", length));
  if (digits.size() != length) {
    throw RegexSyntaxError(fmt::format("`{}` needs {} hexadecimal digits", escape, length), start,
                           R"(write `\x1b`, `\u20ac` or `\U0001f600`, without braces)");
  }
  const auto code = std::stoul(digits, nullptr, 16);
  if (code > 0x10FFFF) throw RegexSyntaxError(R"(the last character is `\U0010ffff`)", start);
  return code;
}

char32_t read_octal(PatternReader& reader, std::size_t start) {
  const auto code = std::stoul(std::string(reader.take_run("01234567", 3)), nullptr, 8);
  if (code > 0377) {
    throw RegexSyntaxError(R"(an octal escape ends at `\377`)", start, R"(use `\uXXXX`)");
  }
  return code;
}

}  // namespace

char32_t read_character_escape(PatternReader& reader) {
  const std::size_t start = reader.offset() - 1;
  if (reader.at_end()) {
    throw RegexSyntaxError("the pattern ends in a backslash", start,
                           R"(write `\\` to match a backslash)");
  }
  if (reader.sees_one_of("01234567")) return read_octal(reader, start);
  const char32_t c = reader.take_character();
  switch (c) {
    case 'a': return '\a';
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': return read_hexadecimal(reader, start, 2);
    case 'u': return read_hexadecimal(reader, start, 4);
    case 'U': return read_hexadecimal(reader, start, 8);
    case 'N':
      throw RegexSyntaxError(R"(`\N` and character names are not supported)", start,
                             R"(write the character itself, or `\uXXXX`)");
    default: break;
  }
  if (!is_ascii_letter(c) && !is_ascii_digit(c)) return c;
  throw RegexSyntaxError(
      fmt::format("`{}` has no meaning here in Python's regex syntax", reader.since(start)), start,
      fix_for_unknown(static_cast<char>(c)));
}

}  // namespace tspec::regex
