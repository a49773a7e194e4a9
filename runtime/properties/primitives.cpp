#include "runtime/properties/primitives.hpp"

#include <utf8.h>

#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/ranges.hpp"

namespace tspec {
namespace {

using Limits = std::numeric_limits<double>;

// Differences of two ints need all 64 bits, so they are unsigned and wrap on purpose.
std::uint64_t distance(std::int64_t from, std::int64_t to) {
  return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

std::int64_t moved(std::int64_t from, std::uint64_t amount) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(from) + amount);
}

// Bugs gather at the ends of a range, near zero, near powers of two, and where values are near.
std::int64_t fresh_int(Choices& choices, std::int64_t low, std::int64_t high, std::int64_t origin) {
  constexpr std::uint64_t kFew = 16;
  Random& random = choices.random();
  const std::uint64_t width = distance(low, high);
  const auto anywhere = [&] { return moved(low, random.up_to(width)); };
  if (width <= kFew) return anywhere();
  const auto around_origin = [&](std::uint64_t amount) {
    return moved(origin, random.one_in(2) ? amount : -amount);
  };
  const auto some_width = [&] { return random.up_to(std::bit_width(width) - 1); };
  std::int64_t value = 0;
  switch (random.up_to(11)) {
    case 0:
      value = random.one_in(2) ? moved(low, random.up_to(1)) : moved(high, -random.up_to(1));
      break;
    case 1: value = around_origin(random.up_to(2)); break;
    case 2:
      value = choices.recent.at(random.up_to(choices.recent.size() - 1));
      if (random.one_in(2))
        value = moved(value, random.up_to(random.one_in(2) ? 2 : 8) - (random.one_in(2) ? 1 : 4));
      break;
    case 3: {
      const std::uint64_t power = std::uint64_t{1} << some_width();
      value = around_origin(power + random.up_to(2) - 1);
      break;
    }
    case 4:
    case 5:
    case 6: value = around_origin(random.up_to(UINT64_MAX >> (63 - some_width()))); break;
    default: return anywhere();
  }
  return value >= low && value <= high ? value : anywhere();
}

double fresh_float(Random& random, const FloatRange& range) {
  constexpr double kUsual = 1000;
  const std::array special = {0.0,
                              -0.0,
                              1.0,
                              -1.0,
                              0.5,
                              0.1,
                              range.low,
                              range.high,
                              Limits::min(),
                              Limits::denorm_min(),
                              Limits::epsilon(),
                              0x1p53};
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, random.fraction());
  };
  if (range.has_nan && random.one_in(12)) return Limits::quiet_NaN();
  if (range.has_infinities && random.one_in(12))
    return random.one_in(2) ? Limits::infinity() : -Limits::infinity();
  double value = 0;
  switch (random.up_to(5)) {
    case 0: value = special.at(random.up_to(special.size() - 1)); break;
    case 1: value = std::bit_cast<double>(random.bits()); break;
    case 2: return between(range.low, range.high);
    default: value = between(-kUsual, kUsual);
  }
  return value >= range.low && value <= range.high ? value : between(range.low, range.high);
}

constexpr std::string_view kPlainCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    " _-.,:/+=@%!?#$&*;<>|~^()[]{}'\"`\\\n\t";
constexpr char32_t kFirstSurrogate = 0xD800;
constexpr char32_t kSurrogates = 0x800;
constexpr char32_t kLastCharacter = 0x10FFFF;

// After the plain characters come all from U+0001 on, the plain ones again among them.
Choice index_of(char32_t character) {
  return kPlainCharacters.size() + character - 1 - (character > kFirstSurrogate ? kSurrogates : 0);
}

Choice fresh_character(Random& random) {
  // Case that changes length, combining and invisible marks, line breaks, width, other planes.
  constexpr std::u32string_view kAwkward =
      U"\r\x1b\x7f\u00a0\u00df\u00e9\u0130\u0301\u03c2\u0661\u200b\u2028\u4e2d\ufeff\ufffd"
      U"\U0001F600";
  switch (random.up_to(9)) {
    case 0: return index_of(kAwkward[random.up_to(kAwkward.size() - 1)]);
    case 1: return random.up_to(index_of(random.one_in(2) ? 0x24F : kLastCharacter));
    case 2:
    case 3: return random.up_to(2);
    default: return random.up_to(kPlainCharacters.size() - 1);
  }
}

// The choices of a list whose items are one choice each.
std::vector<Choice> as_items(std::vector<Choice> items, std::int64_t least, std::int64_t most) {
  items.resize(std::clamp<std::int64_t>(std::ssize(items), least, most));
  std::vector<Choice> made(2 * items.size() + 1, 1);
  for (std::size_t i = 0; i < items.size(); ++i) made[2 * i + 1] = items[i];
  made.back() = 0;
  return made;
}

// A byte that is no UTF-8 counts as Latin-1, and a stranger to the alphabet as one of its letters.
std::vector<Choice> choices_of_text(std::string_view text,
                                    const std::vector<std::string>& alphabet) {
  std::vector<Choice> made;
  for (const char* valid_end = text.begin(); !text.empty();) {
    if (valid_end <= text.begin()) valid_end = utf8::find_invalid(text.begin(), text.end());
    const char* next = text.begin();
    const char32_t code =
        next < valid_end ? utf8::unchecked::next(next) : static_cast<unsigned char>(*next++);
    const auto letter = std::ranges::find(alphabet, std::string_view(text.begin(), next));
    made.push_back(alphabet.empty()           ? choice_of_character(code)
                   : letter != alphabet.end() ? letter - alphabet.begin()
                                              : code % alphabet.size());
    text = {next, text.end()};
  }
  return made;
}

}  // namespace

// The distance from the number nearest to zero; then, if there are numbers on both sides, the side.
std::int64_t draw_int(Choices& choices, std::int64_t low, std::int64_t high) {
  if (low > high) throw EvaluationError("`min` is greater than `max`");
  const std::int64_t origin = std::clamp<std::int64_t>(0, low, high);
  const std::uint64_t above = distance(origin, high);
  const std::uint64_t below = distance(low, origin);
  const std::int64_t fresh = choices.is_random() ? fresh_int(choices, low, high, origin) : origin;

  const std::size_t begin = choices.recording().choices.size();
  choices.open(kValueLabel);
  const Choice amount = choices.take(
      std::max(above, below), fresh < origin ? distance(fresh, origin) : distance(origin, fresh));
  bool is_below = above == 0;
  if (above != 0 && below != 0) {
    is_below = choices.take(1, fresh < origin) != 0;
    is_below = choices.settle(amount > above || (is_below && amount != 0 && amount <= below)) != 0;
  }
  choices.close();
  const std::int64_t value = moved(origin, is_below ? -amount : amount);
  choices.recent.at(choices.random().up_to(choices.recent.size() - 1)) = value;
  if (!choices.records_values()) return value;
  const auto choices_for = [=](std::string_view bytes) {
    const std::int64_t wanted = std::clamp(number_of_bytes(bytes), low, high);
    std::vector<Choice> made = {wanted < origin ? distance(wanted, origin)
                                                : distance(origin, wanted)};
    if (above != 0 && below != 0) made.push_back(wanted < origin);
    return made;
  };
  choices.record(
      {begin, choices.recording().choices.size(), true, bytes_of_number(value), choices_for});
  return value;
}

// How many decimals to keep, the bits of the magnitude, which grow with it, and the sign.
double draw_float(Choices& choices, const FloatRange& range) {
  constexpr Choice kExact = 16;
  if (!(range.low <= range.high)) throw EvaluationError("`min` is greater than `max`");
  const FloatRange finite{std::max(range.low, Limits::lowest()),
                          std::min(range.high, Limits::max()), range.has_nan, range.has_infinities};
  Random& random = choices.random();
  const double fresh = choices.is_random() ? fresh_float(random, finite) : 0;
  const Choice infinity = std::bit_cast<Choice>(Limits::infinity());

  choices.open(kValueLabel);
  const Choice decimals = choices.take(kExact, random.one_in(3) ? random.up_to(2) : kExact);
  const Choice magnitude =
      choices.take(infinity + 1, std::min(std::bit_cast<Choice>(std::abs(fresh)), infinity + 1));
  const bool is_negative = choices.take(1, std::signbit(fresh)) != 0;
  choices.close();

  if (magnitude > infinity && range.has_nan) return Limits::quiet_NaN();
  double value = std::bit_cast<double>(std::min(magnitude, infinity));
  if (decimals < kExact && value < 0x1p52) {
    double scale = 1;
    for (Choice i = 0; i < decimals; ++i) scale *= 10;
    value = std::round(value * scale) / scale;
  }
  if (is_negative) value = -value;
  // An infinity lies beyond a side that has no bound.
  const bool is_unbounded =
      is_negative ? finite.low == Limits::lowest() : finite.high == Limits::max();
  return std::isinf(value) && range.has_infinities && is_unbounded
             ? value
             : std::clamp(value, finite.low, finite.high);
}

char32_t character_of(Choice choice) {
  if (choice < kPlainCharacters.size()) return static_cast<unsigned char>(kPlainCharacters[choice]);
  const auto code = static_cast<char32_t>(choice - kPlainCharacters.size() + 1);
  return code >= kFirstSurrogate ? code + kSurrogates : code;
}

Choice choice_of_character(char32_t character) {
  const std::size_t plain = character < 0x80 ? kPlainCharacters.find(static_cast<char>(character))
                                             : std::string_view::npos;
  return plain != std::string_view::npos ? plain : index_of(std::max<char32_t>(character, 1));
}

std::string draw_text(Choices& choices, const std::vector<std::string_view>& alphabet,
                      std::int64_t least, std::int64_t most) {
  const std::size_t begin = choices.recording().choices.size();
  std::string text;
  for (std::int64_t count = 0; choices.wants_item(count, least, most); ++count) {
    if (alphabet.empty()) {
      utf8::append(
          character_of(choices.take(index_of(kLastCharacter), fresh_character(choices.random()))),
          std::back_inserter(text));
    } else {
      text += alphabet[choices.uniform(alphabet.size() - 1)];
    }
    choices.end_item(true);
  }
  if (!choices.records_values()) return text;
  const auto choices_for = [letters = std::vector<std::string>(alphabet.begin(), alphabet.end()),
                            least, most](std::string_view bytes) {
    return as_items(choices_of_text(bytes, letters), least, most);
  };
  choices.record({begin, choices.recording().choices.size(), false, text, choices_for});
  return text;
}

std::string draw_bytes(Choices& choices, std::int64_t least, std::int64_t most) {
  constexpr std::array<Choice, 6> kAwkward = {0, 0xff, '\n', 0x80, 0x7f, 1};
  Random& random = choices.random();
  const std::size_t begin = choices.recording().choices.size();
  std::string bytes;
  while (choices.wants_item(std::ssize(bytes), least, most)) {
    const Choice fresh =
        random.one_in(5) ? kAwkward.at(random.up_to(kAwkward.size() - 1)) : random.up_to(0xff);
    bytes += static_cast<char>(choices.take(0xff, fresh));
    choices.end_item(true);
  }
  if (!choices.records_values()) return bytes;
  const auto choices_for = [=](std::string_view wanted) {
    return as_items(mapped(wanted, [](unsigned char byte) { return Choice{byte}; }), least, most);
  };
  choices.record({begin, choices.recording().choices.size(), false, bytes, choices_for});
  return bytes;
}

}  // namespace tspec
