#include "runtime/regex/character_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::regex {
namespace {

constexpr char32_t kLastCharacter = 0x10FFFF;
constexpr char32_t kLastAscii = 0x7F;
constexpr char32_t kKelvinSign = 0x212A;
constexpr char32_t kLongS = 0x17F;
constexpr char32_t kCaseBit = 0x20;

constexpr auto kAsciiDigits = std::to_array<CharacterRange>({{'0', '9'}});
constexpr auto kAsciiSpaces = std::to_array<CharacterRange>({{'\t', '\r'}, {' ', ' '}});
constexpr auto kAsciiLetters = std::to_array<CharacterRange>({{'A', 'Z'}, {'a', 'z'}});
constexpr auto kAsciiWord =
    std::to_array<CharacterRange>({{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}});

// Unlike PCRE2, Python counts U+001C to U+001F as space, and not U+180E.
constexpr auto kUnicodeSpaces = std::to_array<CharacterRange>({{'\t', '\r'},
                                                               {0x1C, ' '},
                                                               {0x85, 0x85},
                                                               {0xA0, 0xA0},
                                                               {0x1680, 0x1680},
                                                               {0x2000, 0x200A},
                                                               {0x2028, 0x2029},
                                                               {0x202F, 0x202F},
                                                               {0x205F, 0x205F},
                                                               {0x3000, 0x3000}});

// Letters that are equal to Python when case is ignored, but not to PCRE2.
constexpr auto kExtraCaseFamilies = std::to_array<std::u32string_view>(
    {U"iI\u0130\u0131", U"\u0390\u1FD3", U"\u03B0\u1FE3", U"\uFB05\uFB06"});

// `letter` is in lower case. Empty where PCRE2's own class will do.
std::span<const CharacterRange> ranges_of_class(char32_t letter, Flags flags) {
  if (!flags.ascii) return letter == 's' ? kUnicodeSpaces : std::span<const CharacterRange>();
  if (letter == 's') return kAsciiSpaces;
  if (letter == 'd') return kAsciiDigits;
  return kAsciiWord;
}

// Nothing that is written here can combine with its neighbours into other syntax.
void append_character(std::string& out, char32_t c) {
  if (is_ascii_word(c) || c == ' ') {
    out += static_cast<char>(c);
  } else if (c > ' ' && c < 0x7F) {
    out += '\\';
    out += static_cast<char>(c);
  } else {
    out += fmt::format("\\x{{{:x}}}", static_cast<unsigned>(c));
  }
}

struct Member {
  char32_t character;
  bool is_class = false;
};

Member read_single_member(PatternReader& reader) {
  if (!reader.take("\\")) return {reader.take_character()};
  if (reader.sees_one_of(kClassLetters)) return {reader.take_character(), true};
  return {read_character_escape(reader)};
}

// Python takes these for the members of a set, which is never what was meant.
void refuse_posix_class(const PatternReader& reader, std::size_t start) {
  constexpr auto kClasses = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"alnum", "a-zA-Z0-9"},
      {"alpha", "a-zA-Z"},
      {"ascii", R"(\x00-\x7f)"},
      {"blank", R"( \t)"},
      {"cntrl", R"(\x00-\x1f\x7f)"},
      {"digit", "0-9"},
      {"graph", "!-~"},
      {"lower", "a-z"},
      {"print", " -~"},
      {"punct", R"(!-/:-@\[-`{-~)"},
      {"space", R"(\s)"},
      {"upper", "A-Z"},
      {"word", R"(\w)"},
      {"xdigit", "0-9a-fA-F"},
  });
  if (!reader.rest().starts_with(':')) return;
  for (const auto& [name, members] : kClasses) {
    if (!reader.rest().starts_with(fmt::format(":{}:]", name))) continue;
    throw RegexSyntaxError(fmt::format("POSIX classes such as `[:{}:]` are not supported", name),
                           start, fmt::format("write `[{}]` for `[[:{}:]]`", members, name));
  }
}

}  // namespace

CharacterSet CharacterSet::of_character(char32_t c, Flags flags) {
  CharacterSet set;
  set.add_range({c, c}, flags);
  return set;
}

CharacterSet CharacterSet::of_class(char32_t letter, Flags flags) {
  CharacterSet set;
  // A negated short list is quicker to compile and to run than its complement.
  set.negated_ = (letter & kCaseBit) == 0 && !ranges_of_class(letter | kCaseBit, flags).empty();
  set.add_class(set.negated_ ? letter | kCaseBit : letter, flags);
  return set;
}

CharacterSet CharacterSet::read(PatternReader& reader, Flags flags) {
  const std::size_t start = reader.offset() - 1;
  refuse_posix_class(reader, start);
  CharacterSet set;
  set.negated_ = reader.take("^");
  do {
    if (reader.at_end()) {
      throw RegexSyntaxError("this `[` is never closed", start, R"(write `\[` to match a bracket)");
    }
    set.read_member(reader, flags);
  } while (!reader.take("]"));
  return set;
}

void CharacterSet::read_member(PatternReader& reader, Flags flags) {
  const std::size_t start = reader.offset();
  const Member first = read_single_member(reader);
  if (reader.since(start) == "[") refuse_posix_class(reader, start);
  const bool is_range =
      reader.rest() != "-" && !reader.rest().starts_with("-]") && reader.take("-");
  if (!is_range && first.is_class) {
    add_class(first.character, flags);
    return;
  }
  const Member last = is_range ? read_single_member(reader) : first;
  if (first.is_class || last.is_class || last.character < first.character) {
    throw RegexSyntaxError(
        fmt::format("`{}` is not a range from one character up to another",
                    visible_line(reader.since(start))),
        start, R"(write `\-` to match a hyphen, or `\[` if this is not meant as a set)");
  }
  add_range({first.character, last.character}, flags);
}

void CharacterSet::add_range(CharacterRange range, Flags flags) {
  ranges_.push_back(range);
  if (flags.engine_folds_case()) {
    for (const std::u32string_view family : kExtraCaseFamilies) {
      if (std::none_of(family.begin(), family.end(), [&](char32_t c) { return range.holds(c); })) {
        continue;
      }
      for (const char32_t c : family) ranges_.push_back({c, c});
    }
  } else if (flags.ignore_case) {
    for (const CharacterRange letters : kAsciiLetters) {
      const char32_t first = std::max(range.first, letters.first);
      const char32_t last = std::min(range.last, letters.last);
      if (first <= last) ranges_.push_back({first ^ kCaseBit, last ^ kCaseBit});
    }
  }
}

void CharacterSet::add_class(char32_t letter, Flags flags) {
  const auto ranges = ranges_of_class(letter | kCaseBit, flags);
  if (ranges.empty()) {
    engine_classes_ += {'\\', static_cast<char>(letter)};
  } else if ((letter & kCaseBit) != 0) {
    ranges_.insert(ranges_.end(), ranges.begin(), ranges.end());
  } else {
    char32_t next = 0;
    for (const CharacterRange range : ranges) {
      ranges_.push_back({next, range.first - 1});
      next = range.last + 1;
    }
    ranges_.push_back({next, kLastCharacter});
  }
}

void CharacterSet::narrow_to_ascii(Flags flags) {
  for (const CharacterRange range : std::exchange(ranges_, {})) {
    if (range.first <= kLastAscii)
      ranges_.push_back({range.first, std::min(range.last, kLastAscii)});
    if (!flags.engine_folds_case()) continue;
    if (range.holds(kKelvinSign)) ranges_.push_back({'k', 'k'});
    if (range.holds(kLongS)) ranges_.push_back({'s', 's'});
  }
  // A set cannot be empty, so it gets a member that never occurs.
  if (ranges_.empty() && engine_classes_.empty()) ranges_.push_back({0xFF, 0xFF});
}

void CharacterSet::spell_out_words() {
  engine_classes_ = replace_all(replace_all(engine_classes_, R"(\w)", R"(\p{Xan}_)"), R"(\W)",
                                R"(\W\p{Mn}\x{203f}\x{2040}\x{2054}\x{fe33}\x{fe34})"
                                R"(\x{fe4d}-\x{fe4f}\x{ff3f})");
}

void CharacterSet::append_to(std::string& pcre_pattern) const {
  const bool is_bare = !negated_ && breadth() + engine_classes_.size() / 2 == 1;
  if (!is_bare) pcre_pattern += negated_ ? "[^" : "[";
  for (const CharacterRange range : ranges_) {
    append_character(pcre_pattern, range.first);
    if (range.last == range.first) continue;
    pcre_pattern += '-';
    append_character(pcre_pattern, range.last);
  }
  pcre_pattern += engine_classes_;
  if (!is_bare) pcre_pattern += ']';
}

std::size_t CharacterSet::breadth() const {
  std::size_t total = 0;
  for (const CharacterRange range : ranges_) total += range.last - range.first + 1;
  return total;
}

}  // namespace tspec::regex
