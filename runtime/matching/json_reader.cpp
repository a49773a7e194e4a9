#include "runtime/matching/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>

#include "base/json_builder.hpp"
#include "base/source.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::matching {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t kIntegerDigits = 18;
constexpr std::int64_t kIntegerBound = 1'000'000'000'000'000'000;
constexpr std::int64_t kMostPaddingZeros = 24;

Json spelled(const std::string& number) { return Json::binary({number.begin(), number.end()}); }

// The value is `digits` times ten to the `exponent`; `digits` has no zero at either end.
Json canonical_number(const std::string& sign, std::string digits, std::int64_t exponent) {
  const std::int64_t whole_digits = std::ssize(digits) + exponent;
  if (exponent > kMostPaddingZeros || whole_digits < -kMostPaddingZeros) {
    return spelled(fmt::format("{}{}e{}", sign, digits, exponent));
  }
  if (exponent >= 0) {
    digits.append(exponent, '0');
    if (whole_digits <= kIntegerDigits) return std::int64_t{std::stoll(sign + digits)};
  } else if (whole_digits > 0) {
    digits.insert(whole_digits, ".");
  } else {
    digits = "0." + std::string(-whole_digits, '0') + digits;
  }
  return spelled(sign + digits);
}

// `text` is a valid JSON number.
Json exact_number(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  std::string digits;
  std::copy_if(mantissa.begin(), mantissa.end(), std::back_inserter(digits),
               [](char c) { return c >= '0' && c <= '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return std::int64_t{0};

  std::int32_t written_exponent = 0;
  if (mantissa.size() < text.size()) {
    std::string_view power = text.substr(mantissa.size() + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    if (std::from_chars(power.begin(), power.end(), written_exponent).ec != std::errc()) {
      return spelled(std::string(text));  // absurdly small: equal only to the same spelling
    }
  }
  const std::size_t point = mantissa.find_first_not_of("-0123456789");
  const auto decimals =
      point == std::string_view::npos ? 0 : std::ssize(mantissa.substr(point + 1));
  const auto all_digits = std::ssize(digits);
  digits.erase(digits.find_last_not_of('0') + 1);
  const std::int64_t exponent = written_exponent - decimals + all_digits - std::ssize(digits);
  return canonical_number(text.starts_with('-') ? "-" : "", std::move(digits), exponent);
}

// The library's message also holds a position of its own, and a token of any length.
std::string reason_in(std::string_view message) {
  if (contains(message, "[json.exception.out_of_range")) return "this number is too large";
  if (contains(message, "an empty input")) return "unexpected end of input";
  if (const auto dash = message.find(" - "); dash != std::string_view::npos) {
    message.remove_prefix(dash + 3);
  }
  return clipped(message.substr(0, message.find("; last read")), 200);
}

// Records how far the parser has read, which its events do not say.
struct TrackedByte {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return *at; }
  bool operator==(const TrackedByte& other) const { return at == other.at; }
  TrackedByte& operator++() {
    *last_read = at++;
    return *this;
  }

  const char* at;
  const char** last_read;
};

class Builder : public JsonBuilder {
 public:
  Builder(std::string_view text, Json& root) : JsonBuilder(root), text_(text) {}

  void run() {
    Json::sax_parse(TrackedByte{text_.begin(), &last_read_}, TrackedByte{text_.end(), &last_read_},
                    this);
  }

  bool number_float(double /*rounded*/, const std::string& text) { return add(exact_number(text)); }
  bool number_integer(std::int64_t value) {
    return add(value > -kIntegerBound ? Json(value) : exact_number(std::to_string(value)));
  }
  bool number_unsigned(std::uint64_t value) {
    return add(value < kIntegerBound ? Json(static_cast<std::int64_t>(value))
                                     : exact_number(std::to_string(value)));
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const Json::exception& error) {
    const std::size_t offset = std::clamp<std::size_t>(bytes_read, 1, text_.size() + 1) - 1;
    throw InvalidJson(reason_in(error.what()), text_.data() + offset);
  }

 private:
  void refuse_repeated(const std::string& key) override {
    throw InvalidJson("the key " + in_quotes(key, 60) + " is repeated", last_read_);
  }
  void check_depth(int depth) override {
    if (depth > kMaxNesting)
      throw InvalidJson(fmt::format("it nests deeper than {}", kMaxNesting), last_read_);
  }

  std::string_view text_;
  const char* last_read_ = nullptr;
};

}  // namespace

nlohmann::json read_json(std::string_view text) {
  // The library would take the first for the end of the text, and skip the second.
  if (const auto nul = text.find('\0'); nul != std::string_view::npos) {
    throw InvalidJson("unexpected NUL byte", text.data() + nul);
  }
  if (text.starts_with("\xEF\xBB\xBF")) {
    throw InvalidJson("unexpected byte order mark", &text.front());
  }
  Json root;
  Builder(text, root).run();
  return root;
}

}  // namespace tspec::matching
