#include "runtime/matching/line_syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::matching {
namespace {

using Kind = LineForm::Kind;

constexpr std::string_view kEscaped = " (esc)";
constexpr std::string_view kNone = "... (none: ";
constexpr std::string_view kNoNewline = " (no-eol)";

// The word in the brackets that end the line, or nothing.
std::optional<std::string_view> last_marker(std::string_view line) {
  constexpr std::size_t kLongest = 12;
  const std::string_view end = line.substr(line.size() - std::min(line.size(), kLongest));
  const std::size_t open = end.rfind(" (");
  if (open == std::string_view::npos || !end.ends_with(')')) return std::nullopt;
  return end.substr(open + 2, end.size() - open - 3);
}

void drop_marker(MarkedLine& line, std::string_view marker) {
  line.text.remove_suffix(marker.size() + std::string_view(" ()").size());
}

bool take_kind(MarkedLine& line, std::string_view marker) {
  if (line.is_escaped || line.form.kind != Kind::Literal) return false;
  if (marker == "glob") line.form.kind = Kind::Glob;
  if (marker == "re") line.form.kind = Kind::Regex;
  line.is_escaped = marker == "esc";
  return line.is_escaped || line.form.kind != Kind::Literal;
}

bool take_flag(bool& flag, bool is_named) { return is_named && !std::exchange(flag, true); }

MarkedLine read_own_markers(std::string_view text) {
  if (text == "...") return {{Kind::Gap, true, true}};
  if (text.starts_with(kNone) && text.ends_with(')'))
    return {{Kind::GapWithout, true, true},
            trim(text.substr(kNone.size(), text.size() - kNone.size() - 1))};
  MarkedLine line{.text = text};
  while (const auto marker = last_marker(line.text)) {
    if (!take_kind(line, *marker) && !take_flag(line.form.is_optional, marker == "?") &&
        !take_flag(line.form.lacks_newline, marker == "no-eol"))
      break;
    drop_marker(line, *marker);
  }
  return line;
}

MarkedLine read_scrut_markers(std::string_view text) {
  MarkedLine line{.text = text};
  const auto marker = last_marker(text);
  if (!marker || marker->empty()) return line;
  const char count = contains("?*+", marker->substr(marker->size() - 1)) ? marker->back() : '1';
  std::string_view kind = marker->substr(0, marker->size() - (count == '1' ? 0 : 1));
  if (kind == "gl") kind = "glob";
  if (kind == "regex") kind = "re";
  if (kind == "escaped") kind = "esc";
  if (!take_kind(line, kind) && !is_among(kind, {"", "equal", "eq", "no-eol"})) return line;
  drop_marker(line, *marker);
  line.form.is_optional = count == '?' || count == '*';
  line.form.repeats = count == '*' || count == '+';
  line.form.lacks_newline = kind == "no-eol" || line.text.ends_with(kNoNewline);
  if (kind != "no-eol" && line.form.lacks_newline) line.text.remove_suffix(kNoNewline.size());
  return line;
}

std::string byte_escape(char byte) {
  if (byte == '\t') return R"(\t)";
  if (byte == '\r') return R"(\r)";
  return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

// The bytes of one character, or one byte that is no UTF-8.
std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (static_cast<unsigned char>(text[0]) >= 0xC0 && size < text.size() &&
         continues_character(text[size]))
    ++size;
  return text.substr(0, size);
}

bool can_be_written(std::string_view text, Dialect dialect) {
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  return dialect == Dialect::GoldenFile || std::ranges::all_of(text, is_printable) ||
         (dialect != Dialect::Cram && visible(text) == text);
}

std::string escape_text(std::string_view text, Dialect dialect) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    if (character == "\\") {
      escaped += R"(\\)";
    } else if (can_be_written(character, dialect)) {
      escaped += character;
    } else {
      for (const char byte : character) escaped += byte_escape(byte);
    }
  }
  return escaped;
}

std::string with_placeholders(const std::vector<std::string>& parts,
                              const std::vector<std::string>& names) {
  std::string text = parts[0];
  for (std::size_t i = 0; i < names.size(); ++i) text += "{{" + names[i] + "}}" + parts[i + 1];
  return text;
}

// Whether a part of `text` would be taken for a further marker.
bool is_misread(const std::string& text, std::string_view marker, Dialect dialect) {
  return text.starts_with(trim_end(kNone)) ||
         read_markers(text + std::string(marker), dialect).text.size() != text.size();
}

std::string spell_glob(const TextWithNames& line, Dialect dialect, bool hides_start) {
  std::string glob;
  for (const std::string& part : line.parts) {
    if (&part != line.parts.data()) glob += '*';
    for (std::string_view rest = part; !rest.empty();) {
      const std::string_view character = first_character(rest);
      rest.remove_prefix(character.size());
      if ((hides_start && glob.empty()) || !can_be_written(character, dialect)) {
        glob += '?';
      } else {
        glob.append(contains("*?\\", character) ? "\\" : "").append(character);
      }
    }
  }
  if (is_misread(glob, " (glob)", dialect)) glob = replace_all(glob, " (", " ?");
  return glob + " (glob)";
}

std::string spell_escaped(TextWithNames line, Dialect dialect, bool hides_start) {
  std::string& first = line.parts[0];
  const std::string start = hides_start && !first.empty() ? byte_escape(first[0]) : "";
  if (!start.empty()) first.erase(0, 1);
  for (std::string& part : line.parts) {
    const bool would_escape_braces = part.ends_with('\\') && &part != &line.parts.back();
    part = escape_text(part, dialect);
    if (dialect == Dialect::Suite) part = replace_all(part, "{{", R"(\x7b\x7b)");
    if (would_escape_braces) part.replace(part.size() - 2, 2, byte_escape('\\'));
  }
  std::string text = start + with_placeholders(line.parts, line.names);
  if (text.empty()) return std::string(kEscaped.substr(1));
  if (is_misread(text, kEscaped, dialect)) text = replace_all(text, "(", byte_escape('('));
  return text.append(kEscaped);
}

std::optional<std::string> spell_plain(TextWithNames line, Dialect dialect) {
  for (std::string& part : line.parts) {
    if (!can_be_written(part, dialect) || (part.ends_with('\\') && &part != &line.parts.back()))
      return std::nullopt;
    if (dialect == Dialect::Suite) part = replace_all(part, "{{", "\\{{");
  }
  std::string text = with_placeholders(line.parts, line.names);
  // Editors drop blanks at the end of a line.
  const bool keeps_blanks = dialect == Dialect::GoldenFile || dialect == Dialect::Cram;
  if (is_misread(text, "", dialect) || (!keeps_blanks && trim_end(text) != text))
    return std::nullopt;
  return text;
}

}  // namespace

MarkedLine read_markers(std::string_view line, Dialect dialect) {
  MarkedLine marked{.text = line};
  if (dialect == Dialect::Cram) {
    const auto marker = last_marker(line);
    if (marker && take_kind(marked, *marker)) drop_marker(marked, *marker);
    return marked;
  }
  // An empty line that is escaped needs no blank before its marker, which would be indentation.
  const bool lacks_text = line == kEscaped.substr(1);
  if (lacks_text) return {.text = line.substr(0, 0), .is_escaped = true};
  return dialect == Dialect::Scrut ? read_scrut_markers(line) : read_own_markers(line);
}

std::string unescape_line(std::string_view text, Dialect dialect) {
  constexpr std::string_view kLetters = "\\'\"abfnrtve";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v\x1b";
  std::string bytes;
  for (std::size_t at = 0; (at = text.find('\\')) < text.size() - 1 && !text.empty();) {
    bytes += text.substr(0, at);
    text.remove_prefix(at + 1);
    const bool is_hex = text[0] == 'x';
    const std::string_view digits = is_hex ? text.substr(1, 2) : text.substr(0, 3);
    unsigned number = 0;
    const auto [end, error] =
        std::from_chars(digits.begin(), digits.end(), number, is_hex ? 16 : 8);
    const std::size_t letter = kLetters.find(text[0]);
    if (error == std::errc{} && (!is_hex || end - digits.begin() == 2)) {
      bytes += static_cast<char>(number);
      text.remove_prefix(end - text.begin());
    } else if (letter < kLetters.size() && (text[0] != 'e' || dialect != Dialect::Cram)) {
      bytes += kMeanings[letter];
      text.remove_prefix(1);
    } else {
      bytes += '\\';
    }
  }
  return bytes.append(text);
}

std::string spell_line(const TextWithNames& line, bool lacks_newline, Dialect dialect,
                       bool hides_start) {
  std::optional<std::string> text;
  if (dialect != Dialect::Suite && !line.names.empty()) {
    text = spell_glob(line, dialect, hides_start);
  } else if (dialect == Dialect::Cram && line.parts[0].ends_with(kEscaped)) {
    const std::string& escaped = line.parts[0];
    return hides_start ? byte_escape(escaped[0]) + escaped.substr(1) : escaped;
  } else if (!hides_start) {
    text = spell_plain(line, dialect);
  }
  if (!text) text = spell_escaped(line, dialect, hides_start);
  if (!lacks_newline || dialect == Dialect::GoldenFile) return *text;
  // scrut reads only the last marker as the kind.
  const bool has_kind = read_markers(*text, dialect).text.size() != text->size();
  const bool goes_first = dialect == Dialect::Scrut && has_kind;
  return text->insert(goes_first ? text->rfind(" (") : text->size(), kNoNewline);
}

std::vector<std::string> cram_lines(std::string_view output) {
  std::vector<std::string> lines;
  while (!output.empty()) {
    // A lone carriage return also ends a line.
    std::size_t size = std::min(output.find_first_of("\r\n"), output.size() - 1) + 1;
    if (output.substr(size - 1).starts_with("\r\n")) ++size;
    std::string& line = lines.emplace_back(output.substr(0, size));
    output.remove_prefix(size);
    line.ends_with('\n') ? line.pop_back() : void(line += kNoNewline);
    if (!can_be_written(line, Dialect::Cram))
      line = escape_text(line, Dialect::Cram).append(kEscaped);
  }
  return lines;
}

}  // namespace tspec::matching
