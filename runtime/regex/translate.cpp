#include "runtime/regex/translate.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/strings.hpp"
#include "runtime/regex/character_set.hpp"
#include "runtime/regex/flags.hpp"
#include "runtime/regex/group_table.hpp"
#include "runtime/regex/pattern_reader.hpp"
#include "runtime/regex/program.hpp"
#include "runtime/regex/quantifier.hpp"

namespace tspec::regex {
namespace {

constexpr int kDeepestNesting = 256;
constexpr std::size_t kLongestPattern = std::size_t{256} * 1024;
// PCRE2 looks up the other case of every character in a range, one by one, while it compiles.
constexpr std::size_t kMostFoldedCharacters = 30'000'000;

constexpr std::string_view kAsciiBoundary =
    "(?:(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z]))";
constexpr std::string_view kUnicodeBoundary =
    R"((?:(?<=[\p{Xan}_])(?![\p{Xan}_])|(?<![\p{Xan}_])(?=[\p{Xan}_])))";

// What a quantifier needs to know about the item before it.
struct Item {
  enum class Kind { Character, Group, Anchor, Repetition };

  Kind kind;
  Width width;
  bool has_inner_groups = false;
};

std::size_t parse_group_number(std::string_view digits) {
  std::size_t number = kUnbounded;  // stays so if the number overflows
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

// `rest` follows a "(?".
[[noreturn]] void refuse_foreign_group(std::string_view rest, std::size_t at) {
  std::string fix = R"(write `\(` to match a parenthesis)";
  if (rest.starts_with('<') || rest.starts_with('\'')) {
    fix = "a named group is written `(?P<name>...)`";
  } else if (rest.find_first_of("R&+0123456789") == 0 || rest.starts_with("P>")) {
    fix = "there is no recursion; write the group out again";
  } else if (rest.starts_with('|')) {
    fix = "use `(?:...)`, where every group has its own number";
  }
  throw RegexSyntaxError("Python's regex syntax has no such group", at, fix);
}

class Translator {
 public:
  Translator(std::string_view pattern, Alphabet alphabet) : reader_(pattern), alphabet_(alphabet) {}

  Translation run() {
    read_global_flags();
    read_alternatives();
    if (!reader_.at_end()) {
      throw RegexSyntaxError("this `)` closes nothing", reader_.offset(),
                             R"(write `\)` to match a parenthesis)");
    }
    groups_.finish();
    // Beside an atomic group, these optimisations make PCRE2 10.42 miss and invent matches.
    if (has_atomic_group_) out_.insert(0, "(*NO_AUTO_POSSESS)(*NO_START_OPT)");
    return {std::move(out_), groups_.count(), groups_.named()};
  }

 private:
  bool spells_out_words() const { return kEngineHasWiderWords && alphabet_ == Alphabet::Unicode; }

  void read_global_flags() {
    FlagGroup all;
    while (true) {
      skip_comments();
      const std::size_t start = reader_.offset();
      const bool has_flags = reader_.take("(?") && reader_.sees_one_of("aimsux");
      const FlagGroup group = has_flags ? read_flag_group(reader_) : FlagGroup{};
      if (!group.is_global) {
        reader_.rewind_to(start);
        break;
      }
      for (const char letter : group.on) {
        if (all.on.find(letter) == std::string::npos) all.on += letter;
      }
      if (contains(all.on, "a") && contains(all.on, "u")) {
        throw RegexSyntaxError("the flags a and u contradict each other", start,
                               "keep one of them");
      }
      flags_ = group.applied_to(flags_);
    }
    if (!all.on.empty()) out_ += "(?" + flags_.pcre_letters() + ")";
  }

  // Whether `closer` came. A backslash hides it, even in a comment.
  bool skip_past(std::string_view closer) {
    while (!reader_.at_end()) {
      if (reader_.take(closer)) return true;
      if (reader_.take("\\") && reader_.at_end()) read_character_escape(reader_);
      reader_.take_character();
    }
    return false;
  }

  void skip_comments() {
    while (true) {
      if (flags_.verbose) reader_.take_run(kWhitespace);
      const std::size_t start = reader_.offset();
      if (flags_.verbose && reader_.take("#")) {
        skip_past("\n");
      } else if (!reader_.take("(?#")) {
        return;
      } else if (!skip_past(")")) {
        throw RegexSyntaxError("this comment is never closed", start, "end it with `)`");
      }
    }
  }

  Width read_alternatives() {
    Width width = read_sequence();
    if (!reader_.sees_one_of("|")) return width;
    while (reader_.take("|")) {
      out_ += '|';
      width = width.or_else(read_sequence());
    }
    // PCRE2 10.42's JIT assumes that it reaches a loop at ever later positions, and so misses the
    // match of `(..|.)x*a` in "bab". An empty assertion stops it from looking past this group.
    if (depth_ > 0 && !width.is_fixed()) out_ += "(?=)";
    return width;
  }

  Width read_sequence() {
    Width before_last;
    std::optional<Item> last;
    std::size_t last_begins = 0;
    for (skip_comments(); !reader_.at_end() && !reader_.sees_one_of("|)"); skip_comments()) {
      const std::size_t start = reader_.offset();
      if (const auto quantifier = read_quantifier(reader_)) {
        last = repeat(last, last_begins, *quantifier, start);
        continue;
      }
      if (last) before_last = before_last.followed_by(last->width);
      last_begins = out_.size();
      last = read_item();
    }
    return last ? before_last.followed_by(last->width) : before_last;
  }

  Item repeat(const std::optional<Item>& item, std::size_t item_begins, Quantifier quantifier,
              std::size_t at) {
    if (!item || item->kind == Item::Kind::Anchor || item->kind == Item::Kind::Repetition) {
      const char sign = reader_.since(at).front();
      const bool is_second = item && item->kind == Item::Kind::Repetition;
      throw RegexSyntaxError(
          fmt::format("this `{}` {}", sign,
                      is_second ? "follows another repetition" : "has nothing to repeat"),
          at, fmt::format(R"(write `\{}` to match the character itself)", sign));
    }
    if (quantifier.engines_disagree_on(item->width, item->has_inner_groups)) {
      throw RegexSyntaxError("this repetition of a group that can match nothing is not supported",
                             at, "use `*`, or make the group match at least one character");
    }
    const Width width = quantifier.applied_to(item->width);
    if (item->kind == Item::Kind::Group && quantifier.mode == Quantifier::Mode::Possessive) {
      has_atomic_group_ = true;
      // Python does not go back into one round to make a later round possible.
      quantifier.mode = Quantifier::Mode::Greedy;
      out_.insert(item_begins, "(?>(?>");
      out_ += ")" + quantifier.pcre_text() + ")";
    } else {
      out_ += quantifier.pcre_text();
    }
    return {Item::Kind::Repetition, width};
  }

  Item read_item() {
    const std::size_t start = reader_.offset();
    const char32_t c = reader_.take_character();
    switch (c) {
      case '(': return read_group(start);
      case '\\': return read_escape(start);
      case '[': return emit(CharacterSet::read(reader_, flags_), start);
      case '^': return emit_anchor("^");
      case '$': return emit_anchor("$");
      case '.': out_ += '.'; return {Item::Kind::Character, {1, 1}};
      default: return emit(CharacterSet::of_character(c, flags_), start);
    }
  }

  Item read_escape(std::size_t start) {
    const std::string_view unicode_boundary = spells_out_words() ? kUnicodeBoundary : R"(\b)";
    const std::string boundary(flags_.ascii ? kAsciiBoundary : unicode_boundary);
    if (reader_.take("A")) return emit_anchor(R"(\A)");
    if (reader_.take("Z")) return emit_anchor(R"(\z)");
    if (reader_.take("b")) return emit_anchor(boundary);
    // Python's \B never matches in empty text.
    if (reader_.take("B")) return emit_anchor(R"((?!\A\z|)" + boundary + ")");
    if (reader_.sees_one_of(kClassLetters)) {
      return emit(CharacterSet::of_class(reader_.take_character(), flags_), start);
    }
    // Three octal digits or a leading zero make a character; other digits name a group.
    const std::string_view ahead = reader_.rest().substr(0, 3);
    const bool is_octal = ahead.size() == 3 && ahead.find_first_not_of("01234567") > 2;
    if (!is_octal && reader_.sees_one_of("123456789")) {
      return emit_reference(parse_group_number(reader_.take_run(kDigits, 2)), start);
    }
    return emit(CharacterSet::of_character(read_character_escape(reader_), flags_), start);
  }

  Item read_group(std::size_t start) {
    if (reader_.take("?P=")) {
      return emit_reference(groups_.number_of(read_group_name(reader_, ')'), start), start);
    }
    if (++depth_ > kDeepestNesting) {
      throw RegexSyntaxError(fmt::format("groups nest deeper than {}", kDeepestNesting), start);
    }
    const bool captures = !reader_.sees_one_of("?") || reader_.rest().starts_with("?P<");
    const std::size_t groups_outside = groups_.count() + (captures ? 1 : 0);
    const Width width = read_group_body(start);
    --depth_;
    if (!reader_.take(")")) {
      throw RegexSyntaxError("this `(` is never closed", start,
                             R"(write `\(` to match a parenthesis)");
    }
    out_ += ')';
    return {Item::Kind::Group, width, groups_.count() > groups_outside};
  }

  Width read_group_body(std::size_t start) {
    if (!reader_.take("?")) return read_capture("", start);
    if (reader_.take("P<")) return read_capture(read_group_name(reader_, '>'), start);
    if (reader_.take("(")) return read_conditional(start);
    if (reader_.take("=") || reader_.take("!") || reader_.take("<=") || reader_.take("<!")) {
      return read_look_around(start);
    }
    if (reader_.take(":") || reader_.take(">")) {
      has_atomic_group_ = has_atomic_group_ || reader_.since(start) == "(?>";
      out_ += reader_.since(start);
      return read_alternatives();
    }
    if (reader_.sees_one_of("aimsux-")) return read_flagged(start);
    refuse_foreign_group(reader_.rest(), start);
  }

  Width read_capture(std::string_view name, std::size_t start) {
    const std::string_view rest = reader_.rest();
    if (rest.size() > 1 && rest[0] == '*' && is_ascii_letter(static_cast<unsigned char>(rest[1]))) {
      throw RegexSyntaxError("Python's regex syntax has no `(*VERB)`", start,
                             R"(remove it, or write `\(\*` to match these characters)");
    }
    const std::size_t number = groups_.open(name, start);
    out_ += '(';
    const Width width = read_alternatives();
    groups_.close(number, width);
    return width;
  }

  Width read_look_around(std::size_t start) {
    const bool looks_behind = reader_.since(start).starts_with("(?<");
    const bool wants_text_ahead = reader_.since(start) == "(?=";
    // The outer group is what a quantifier repeats: PCRE2 has its own rules for assertions.
    out_ += "(?:";
    out_ += reader_.since(start);
    if (looks_behind) groups_.enter_look_behind();
    const Width width = read_alternatives();
    if (looks_behind) groups_.leave_look_behind();
    if (looks_behind && !width.is_fixed()) {
      throw RegexSyntaxError("a look-behind must always match the same number of characters", start,
                             "use one for each length, as in `(?:(?<=a)|(?<=bc))`");
    }
    // PCRE2 10.42 would count the "a" of `(?=a)b*a` twice, and miss the match in "a". With a
    // branch that always fails, it draws no conclusions from the look-ahead.
    if (wants_text_ahead) out_ += "|(?!)";
    out_ += ')';
    return {};
  }

  Width read_conditional(std::size_t start) {
    const std::size_t at = reader_.offset();
    const std::string_view digits = reader_.take_run(kDigits);
    const bool is_number = !digits.empty() && reader_.take(")");
    if (!is_number) reader_.rewind_to(at);
    const std::size_t number = is_number ? parse_group_number(digits)
                                         : groups_.number_of(read_group_name(reader_, ')'), at);
    groups_.depend_on(number, at);
    out_ += fmt::format("(?({})", number);
    const Width if_set = read_sequence();
    out_ += '|';
    const Width if_unset = reader_.take("|") ? read_sequence() : Width{};
    if (reader_.sees_one_of("|")) {
      throw RegexSyntaxError("a condition has at most two branches", start,
                             "wrap the others in `(?:...)`");
    }
    return if_set.or_else(if_unset);
  }

  Width read_flagged(std::size_t start) {
    const FlagGroup group = read_flag_group(reader_);
    if (group.is_global) {
      throw RegexSyntaxError("flags for the whole pattern must come first", start,
                             "move them to the start, or write `(?" + group.on + ":...)`");
    }
    const Flags outer = std::exchange(flags_, group.applied_to(flags_));
    out_ += "(?" + flags_.pcre_letters() + ":";
    const Width width = read_alternatives();
    flags_ = outer;
    return width;
  }

  Item emit(CharacterSet set, std::size_t at) {
    if (alphabet_ == Alphabet::Ascii) set.narrow_to_ascii(flags_);
    if (flags_.engine_folds_case()) folded_characters_ += set.breadth();
    if (folded_characters_ > kMostFoldedCharacters) {
      throw RegexSyntaxError("too many huge sets ignore case", at, "wrap them in `(?-i:...)`");
    }
    if (spells_out_words()) set.spell_out_words();
    set.append_to(out_);
    return {Item::Kind::Character, {1, 1}};
  }

  Item emit_anchor(std::string_view pcre_text) {
    out_ += pcre_text;
    return {Item::Kind::Anchor, {}};
  }

  Item emit_reference(std::size_t number, std::size_t at) {
    const Width width = groups_.refer_to(number, at);
    if (flags_.ignore_case && flags_.ascii) {
      throw RegexSyntaxError("a reference to a group is not supported under both flags a and i", at,
                             "wrap it in `(?u:...)` or `(?-i:...)`");
    }
    out_ += fmt::format(R"((?:\g{{{}}}))", number);
    return {Item::Kind::Group, width};
  }

  PatternReader reader_;
  Alphabet alphabet_;
  Flags flags_;
  GroupTable groups_;
  int depth_ = 0;
  bool has_atomic_group_ = false;
  std::size_t folded_characters_ = 0;
  std::string out_;
};

}  // namespace

Translation translate(std::string_view pattern, Alphabet alphabet) {
  if (pattern.size() > kLongestPattern) {
    throw RegexSyntaxError("this pattern is too long", 0, "split it into several checks");
  }
  return Translator(pattern, alphabet).run();
}

}  // namespace tspec::regex
