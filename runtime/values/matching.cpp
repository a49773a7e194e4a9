// The generator of text that matches a regex. It reads only the regex's structure, and asks the
// real engine which characters each class holds, and whether the whole has come out right.
#include <utf8.h>

#include <charconv>
#include <map>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/properties/primitives.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

struct Shape {
  enum class Kind { Character, Sequence, Alternatives, Repeat, Reference };

  Kind kind = Kind::Sequence;
  std::vector<Shape> parts;
  std::vector<char32_t> characters;  // the simplest first
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::size_t group = 0;  // that Alternatives captures, or that a Reference repeats
};

constexpr std::size_t kPlainCount = 97;

// In the order in which text() shrinks.
const std::string& common_characters() {
  static const std::string text = [] {
    std::string all;
    for (Choice index = 0; index < kPlainCount; ++index)
      all += static_cast<char>(character_of(index));
    for (char32_t code = 1; code < 0xD800; ++code) {
      if (choice_of_character(code) >= kPlainCount) utf8::append(code, std::back_inserter(all));
    }
    return all + "\ufeff\ufffd\U0001F600";
  }();
  return text;
}

class ShapeReader {
 public:
  ShapeReader(std::string_view pattern, const Regex& regex) : rest_(pattern), regex_(regex) {}

  Shape alternatives() {
    Shape shape{Shape::Kind::Alternatives, {Shape()}};
    while (!rest_.empty() && !take(")")) {
      take("|") ? shape.parts.push_back({}) : shape.parts.back().parts.push_back(repeated(atom()));
    }
    return shape;
  }

 private:
  bool take(std::string_view start) {
    const bool is_there = rest_.starts_with(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }

  std::string_view cut(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view through(char end) { return cut(rest_.find(end) + 1); }

  Shape atom() {
    if (take("(")) return group();
    for (const char* anchor : {"^", "$", R"(\A)", R"(\Z)", R"(\b)", R"(\B)"}) {
      if (take(anchor)) return {};
    }
    if (rest_.size() > 1 && rest_[0] == '\\' && rest_[1] >= '1' && rest_[1] <= '9')
      return {.kind = Shape::Kind::Reference, .group = static_cast<std::size_t>(cut(2)[1] - '0')};
    return characters(cut(size_of_class()));
  }

  std::size_t size_of_class() const {
    std::size_t end = 1;
    if (rest_[0] == '[') {
      end += static_cast<std::size_t>(rest_[1] == '^');
      for (end += rest_[end] == '\\' ? 2 : 1; rest_[end] != ']';) end += rest_[end] == '\\' ? 2 : 1;
      return end + 1;
    }
    if (rest_[0] == '\\') {
      constexpr std::array<std::size_t, 3> kDigits = {2, 4, 8};
      const std::size_t kind = std::string_view("xuU").find(rest_[1]);
      end = 2 + (kind < kDigits.size() ? kDigits.at(kind) : 0);
    }
    while (end < rest_.size() && continues_character(rest_[end])) ++end;
    return end;
  }

  Shape characters(std::string_view atom) const {
    Shape shape{Shape::Kind::Character};
    std::string candidates = common_characters();
    std::ranges::copy_if(atom, std::back_inserter(candidates), [](char c) { return c & 0x80; });
    Regex(flags_ + std::string(atom)).for_each_match(candidates, [&](const RegexMatch& match) {
      shape.characters.push_back(utf8::unchecked::peek_next(candidates.data() + match.begin));
    });
    if (shape.characters.empty())
      throw EvaluationError("matching() knows no character for " + in_quotes(atom));
    return shape;
  }

  Shape group() {
    if (take("?P=")) {
      const std::string_view name = through(')');
      const auto& groups = regex_.named_groups();
      return {.kind = Shape::Kind::Reference,
              .group = std::ranges::find(groups, name.substr(0, name.size() - 1), &NamedGroup::name)
                           ->number};
    }
    if (take("?=") || take("?!") || take("?<=") || take("?<!")) {
      alternatives();
      return {};
    }
    if (take("?P<")) {
      through('>');
    } else if (take("?")) {
      return group_without_number();
    }
    const std::size_t number = ++groups_;
    Shape shape = alternatives();
    shape.group = number;
    return shape;
  }

  Shape group_without_number() {
    if (take(">")) return alternatives();
    const std::string_view letters = cut(rest_.find_first_not_of("aimsu"));
    const std::string outer = flags_;
    if (!letters.empty()) flags_ += "(?" + std::string(letters) + ")";
    if (take(")")) return {};
    if (!take(":")) throw EvaluationError("matching() cannot make text for this kind of group");
    Shape shape = alternatives();
    flags_ = outer;
    return shape;
  }

  Shape repeated(Shape once) {
    Shape shape{.kind = Shape::Kind::Repeat, .most = INT64_MAX};
    const std::size_t end = rest_.find_first_not_of("0123456789,", 1);
    if (take("+")) {
      shape.least = 1;
    } else if (take("?")) {
      shape.most = 1;
    } else if (rest_.starts_with('{') && end > 1 && end < rest_.size() && rest_[end] == '}') {
      const auto bounds = tspec::split(cut(end + 1).substr(1, end - 1), ",");
      std::from_chars(bounds.front().begin(), bounds.front().end(), shape.least);
      std::from_chars(bounds.back().begin(), bounds.back().end(), shape.most);
    } else if (!take("*")) {
      return once;
    }
    if (!take("?")) take("+");
    shape.parts.push_back(std::move(once));
    return shape;
  }

  std::string_view rest_;
  const Regex& regex_;
  std::string flags_;
  std::size_t groups_ = 0;
};

struct Pattern {
  explicit Pattern(std::string_view text)
      : regex(text), shape(ShapeReader(text, regex).alternatives()) {}

  Regex regex;
  Shape shape;
};

struct Writer {
  void write(const Shape& shape) {
    evaluator.check_limits();
    const std::size_t start = text.size();
    Choices& choices = *evaluator.choices;
    switch (shape.kind) {
      case Shape::Kind::Character: return write_one_of(shape.characters);
      case Shape::Kind::Reference: text += groups[shape.group]; return;
      case Shape::Kind::Sequence:
        for (const Shape& part : shape.parts) write(part);
        return;
      case Shape::Kind::Alternatives:
        write(shape.parts[choices.uniform(shape.parts.size() - 1)]);
        groups[shape.group] = text.substr(start);
        return;
      case Shape::Kind::Repeat:
        for (std::int64_t count = 0; choices.wants_item(count, shape.least, shape.most); ++count) {
          write(shape.parts[0]);
          choices.end_item(true);
        }
    }
  }

  // Mostly one of those in ASCII, since \w and \d hold far more than people think of.
  void write_one_of(const std::vector<char32_t>& characters) {
    Random& random = evaluator.choices->random();
    const std::size_t ascii =
        std::ranges::partition_point(characters, [](char32_t c) { return c < 0x80; }) -
        characters.begin();
    const std::size_t offered = ascii == 0 || random.one_in(10) ? characters.size() : ascii;
    utf8::append(
        characters[evaluator.choices->take(characters.size() - 1, random.up_to(offered - 1))],
        std::back_inserter(text));
  }

  Evaluator& evaluator;
  std::string text;
  std::map<std::size_t, std::string> groups;
};

}  // namespace

Slot any_match(Call call) {
  constexpr std::size_t kMostRemembered = 256;
  static std::map<std::string, Pattern, std::less<>> known;
  if (known.size() > kMostRemembered) known.clear();
  const Pattern& pattern = known.try_emplace(std::string(call.text(0)), call.text(0)).first->second;
  Choices& choices = *call.evaluator.choices;
  choices.open(kValueLabel);
  for (;;) {
    Writer writer{call.evaluator};
    writer.write(pattern.shape);
    const auto match = pattern.regex.search(writer.text);
    if (match && match->begin == 0) {
      choices.close();
      return call.string(writer.text);
    }
    if (!choices.start_over()) throw Rejection("hardly any text that was tried matches this regex");
  }
}

}  // namespace tspec::library
