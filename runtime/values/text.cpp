// Strings and regexes. Lengths and positions count characters.
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwctype>
#include <map>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/text.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

// Collects parts of a string as a list that shares its bytes.
class Parts {
 public:
  explicit Parts(Call call) : arena_(call.arena()) {}
  void add(std::string_view part) { items_.push_back(arena_.borrowed_string(part)); }
  std::size_t size() const { return items_.size(); }
  Slot list() const { return arena_.list(items_); }

 private:
  Arena& arena_;
  std::vector<Slot> items_;
};

// Where a slice's bound lies. Only one from the end needs the whole text to be read.
std::size_t offset_of(Call call, Slot bound) {
  const std::string_view text = call.text(0);
  CharacterIndex& characters = call.evaluator.characters;
  if (bound >= static_cast<Slot>(text.size())) return text.size();
  return characters.offset(text, bound < 0 ? slice_bound(bound, characters.length(text)) : bound);
}

Slot joined(Arena& arena, std::span<const Slot> parts, std::string_view separator) {
  std::size_t size = parts.empty() ? 0 : (parts.size() - 1) * separator.size();
  for (const Slot part : parts) size += as_string(part).size();
  arena.require_room(size);
  char* const start = arena.bytes(size);
  char* end = start;
  for (const Slot& part : parts) {
    if (&part != parts.data()) end = std::ranges::copy(separator, end).out;
    end = std::ranges::copy(as_string(part), end).out;
  }
  return arena.borrowed_string({start, size});
}

Slot map_case(Call call, wint_t (*map)(wint_t, locale_t)) {
  call.evaluator.near_misses.has_changed_case = true;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (!unicode) throw EvaluationError("the locale C.UTF-8 is not installed");
  const std::string_view text = call.text(0);
  std::string mapped;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* const valid_end = utf8::find_invalid(at, text.end());
    while (at != valid_end)
      utf8::append(map(utf8::unchecked::next(at), unicode), std::back_inserter(mapped));
    if (at != text.end()) mapped += *at++;
  }
  return call.string(mapped);
}

Regex compile(std::string_view pattern) {
  try {
    return Regex(pattern);
  } catch (const RegexSyntaxError& error) {
    throw EvaluationError(fmt::format("bad regex {}: {}", in_quotes(pattern, 80), error.what()));
  }
}

// Comprehensions and properties use the same few patterns again and again.
const Regex& regex_for(std::string_view pattern) {
  constexpr std::size_t kMostKept = 256;
  static std::map<std::string, Regex, std::less<>> kept;
  if (const auto found = kept.find(pattern); found != kept.end()) return found->second;
  if (kept.size() == kMostKept) kept.clear();
  return kept.emplace(pattern, compile(pattern)).first->second;
}

std::string_view group(const RegexMatch& match, std::size_t number, std::string_view text) {
  return match.groups[number] ? match.groups[number]->in(text) : std::string_view();
}

void append_replacement(std::string& out, std::string_view replacement, const RegexMatch& match,
                        std::string_view text) {
  for (std::size_t i = 0; i < replacement.size(); ++i) {
    const char next =
        replacement[i] == '\\' && i + 1 < replacement.size() ? replacement[i + 1] : '\0';
    if (next >= '1' && next <= '9') {
      const std::size_t number = replacement[++i] - '0';
      if (number >= match.groups.size())
        throw EvaluationError(fmt::format("the regex has no group {}", number));
      out += group(match, number, text);
    } else {
      out += replacement[next == '\\' ? ++i : i];
    }
  }
}

using Reach = NearMisses::Reach;

std::string_view uncoloured(Call call, std::string_view text) {
  return call.evaluator.text_without_colour.of(text, matching::without_colour);
}

// Ask these two after a search has found nothing. They also note what colour has hidden.
bool is_near_miss(Call call, std::string_view text, std::string_view part) {
  if (matching::has_colour(text) &&
      find_text(uncoloured(call, text), part) != std::string_view::npos)
    call.evaluator.has_colour_hidden_text = true;
  NearMisses& misses = call.evaluator.near_misses;
  return misses.is_one_inside(text, part) ||
         (misses.has_read_screen && is_cut_by_row_end(call.evaluator, text, escape_regex(part)));
}

bool is_near_match(Call call) try {
  if (matching::has_colour(call.text(0)) &&
      regex_for(call.text(1)).search(uncoloured(call, call.text(0))))
    call.evaluator.has_colour_hidden_text = true;
  // Placeholders and escape() write line ends so. A placeholder's value stands in a group.
  const std::string pattern =
      replace_all(replace_all(call.text(1), R"(\x0d)", "\r"), R"(\x0a)", "\n");
  const auto matches = [](std::string_view text, std::string_view bare) {
    return regex_for(bare).search(text).has_value();
  };
  NearMisses& misses = call.evaluator.near_misses;
  if (misses.is_one(call.text(0), pattern, Reach::Anchored, matches)) return true;
  if (misses.has_read_screen && is_cut_by_row_end(call.evaluator, call.text(0), call.text(1)))
    return true;
  // The added newline is dropped again, unless the source names newlines.
  return contains(pattern, "\n)") &&
         misses.is_one(call.text(0), pattern + "\n", Reach::Anchored,
                       [&](std::string_view text, std::string_view bare) {
                         return matches(text, replace_all(bare, "\n)", ")"));
                       });
} catch (const EvaluationError&) {
  return false;  // without them it is no regex
}

void note_changed_value(Call call, bool is_changed) {
  call.evaluator.near_misses.has_changed_value |= is_changed;
}

enum class End { Front, Back };

bool has_at(End end, Call call) {
  const auto has = [end](std::string_view text, std::string_view part) {
    return end == End::Front ? text.starts_with(part) : text.ends_with(part);
  };
  const std::string_view text = call.text(0);
  const std::string_view part = call.text(1);
  if (has(text, part)) return true;
  NearMisses& misses = call.evaluator.near_misses;
  if (end == End::Front ? goes_on_as(call.evaluator, text, part)
                        : misses.has_read_screen &&
                              is_cut_by_row_end(call.evaluator, text, escape_regex(part) + " *$"))
    return misses.answer();
  if (part.size() > longest_with_marks(text)) return false;
  const std::size_t length =
      is_marked_as_utf16(text) ? text.size() : std::min(longest_with_marks(part), text.size());
  const std::string_view edge = text.substr(end == End::Front ? 0 : text.size() - length, length);
  if (matching::has_colour(edge) && has(matching::without_colour(edge), part))
    call.evaluator.has_colour_hidden_text = true;
  return misses.is_one(edge, part, end == End::Front ? Reach::Anchored : Reach::AtEnd, has) &&
         misses.answer();
}

}  // namespace

std::size_t find_text(std::string_view text, std::string_view part, std::size_t from) {
  if (part.empty()) return from;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

bool has_text(Call call, std::string_view text, std::string_view part) {
  return find_text(text, part) != std::string_view::npos ||
         (is_near_miss(call, text, part) && call.evaluator.near_misses.answer());
}

Slot string_length(Call call) {
  return static_cast<Slot>(call.evaluator.characters.length(call.text(0)));
}
Slot lower(Call call) { return map_case(call, towlower_l); }
Slot upper(Call call) { return map_case(call, towupper_l); }
Slot in_string(Call call) { return has_text(call, call.text(1), call.text(0)); }

Slot starts_with(Call call) { return has_at(End::Front, call); }
Slot ends_with(Call call) { return has_at(End::Back, call); }

Slot find(Call call) {
  const std::size_t at = find_text(call.text(0), call.text(1));
  if (at == std::string_view::npos)
    note_changed_value(call, is_near_miss(call, call.text(0), call.text(1)));
  return at == std::string_view::npos ? -1
                                      : static_cast<Slot>(length_of(call.text(0).substr(0, at)));
}

Slot concatenate_strings(Call call) { return joined(call.arena(), {call.slots, 2}, ""); }

Slot repeat_string(Call call) {
  const std::size_t times = call.text(0).empty() ? 0 : std::max<Slot>(call[1], 0);
  call.arena().require_room(times, call.text(0).size());
  std::string repeated;
  for (std::size_t i = 0; i < times; ++i) repeated += call.text(0);
  return call.string(repeated);
}

Slot slice_string(Call call) {
  const std::size_t from = offset_of(call, call[1]);
  const std::size_t to = std::max(offset_of(call, call[2]), from);
  return call.arena().borrowed_string(call.text(0).substr(from, to - from));
}

Slot character_at(Call call) {
  const std::string_view text = call.text(0);
  const std::string_view rest = text.substr(offset_of(call, call[1]));
  if (call[1] < 0 || rest.empty()) checked_index(call[1], call.evaluator.characters.length(text));
  return call.arena().borrowed_string(rest.substr(0, bytes_of(rest, 1)));
}

Slot lstrip(Call call) {
  std::string_view text = call.text(0);
  while (!text.empty() && contains(call.text(1), text.substr(0, bytes_of(text, 1)))) {
    text.remove_prefix(bytes_of(text, 1));
  }
  return call.arena().borrowed_string(text);
}

Slot rstrip(Call call) {
  std::string_view text = call.text(0);
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && text.size() - last < 4 && (text[last] & 0xC0) == 0x80) --last;
    if (last + bytes_of(text.substr(last), 1) != text.size()) last = text.size() - 1;
    if (!contains(call.text(1), text.substr(last))) break;
    text = text.substr(0, last);
  }
  return call.arena().borrowed_string(text);
}

Slot split(Call call) {
  const std::string_view text = call.text(0);
  if (call.text(1).empty()) throw EvaluationError("the text to look for is empty");
  call.evaluator.near_misses.note_splitting(text);
  Parts parts(call);
  for (std::size_t start = 0;;) {
    const std::size_t end = find_text(text, call.text(1), start);
    parts.add(text.substr(start, end - start));
    if (start == 0 && end == std::string_view::npos)
      note_changed_value(call, is_near_miss(call, text, call.text(1)));
    if (end == std::string_view::npos) return parts.list();
    start = end + call.text(1).size();
  }
}

Slot words(Call call) {
  const std::string_view text = call.text(0);
  call.evaluator.near_misses.note_splitting(text);
  Parts parts(call);
  for (std::size_t start = text.find_first_not_of(kWhitespace); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kWhitespace, start);
    parts.add(text.substr(start, end - start));
    start = text.find_first_not_of(kWhitespace, end);
  }
  return parts.list();
}

Slot lines(Call call) {
  call.evaluator.near_misses.note_splitting(call.text(0));
  Parts parts(call);
  for (std::string_view rest = call.text(0); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    const bool is_ended = line.size() < rest.size();
    rest.remove_prefix(line.size() + (is_ended ? 1 : 0));
    if (is_ended && line.ends_with('\r')) line.remove_suffix(1);
    parts.add(line);
  }
  return parts.list();
}

Slot chars(Call call) {
  Parts parts(call);
  for (std::string_view rest = call.text(0); !rest.empty(); rest.remove_prefix(bytes_of(rest, 1))) {
    parts.add(rest.substr(0, bytes_of(rest, 1)));
  }
  return parts.list();
}

Slot join(Call call) { return joined(call.arena(), call.list(0), call.text(1)); }

Slot ord(Call call) {
  const std::string_view text = call.text(0);
  if (count_characters(text) != 1 || !utf8::is_valid(text.begin(), text.end())) {
    throw EvaluationError(fmt::format("{} is not one character", in_quotes(text, 80)));
  }
  return utf8::peek_next(text.begin(), text.end());
}

Slot chr(Call call) {
  constexpr Slot kLastCharacter = 0x10FFFF;
  if (call[0] < 0 || call[0] > kLastCharacter || (call[0] >= 0xD800 && call[0] <= 0xDFFF)) {
    throw EvaluationError(fmt::format("{} is not the code of a character", call[0]));
  }
  std::string text;
  utf8::append(static_cast<char32_t>(call[0]), std::back_inserter(text));
  return call.string(text);
}

Slot escape(Call call) { return call.string(escape_regex(call.text(0))); }
Slot matches(Call call) {
  return regex_for(call.text(1)).search(call.text(0)) ||
         (is_near_match(call) && call.evaluator.near_misses.answer());
}

Slot search(Call call) {
  Parts parts(call);
  if (const auto match = regex_for(call.text(1)).search(call.text(0))) {
    for (std::size_t i = 0; i < match->groups.size(); ++i)
      parts.add(group(*match, i, call.text(0)));
  } else {
    note_changed_value(call, is_near_match(call));
  }
  return parts.list();
}

Slot findall(Call call) {
  const Regex& regex = regex_for(call.text(1));
  if (regex.group_count() > 1) {
    throw EvaluationError("findall takes a regex with at most one group; write others as (?:...)");
  }
  Parts parts(call);
  regex.for_each_match(call.text(0), [&](const RegexMatch& match) {
    parts.add(group(match, regex.group_count(), call.text(0)));
  });
  if (parts.size() == 0) note_changed_value(call, is_near_match(call));
  return parts.list();
}

Slot sub(Call call) {
  const std::string_view text = call.text(0);
  std::string result;
  std::size_t done = 0;
  regex_for(call.text(1)).for_each_match(text, [&](const RegexMatch& match) {
    result += text.substr(done, match.begin - done);
    append_replacement(result, call.text(2), match, text);
    call.arena().require_room(result.size());
    done = match.end;
  });
  return call.string(result.append(text.substr(done)));
}

Slot byte_values(Call call) {
  ListValue* made = call.arena().unfilled_list(call.text(0).size());
  std::ranges::transform(call.text(0), made->items, [](unsigned char byte) { return byte; });
  return to_slot(made);
}

}  // namespace tspec::library
