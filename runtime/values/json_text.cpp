#include "runtime/values/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_builder.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/plan/arena.hpp"
#include "runtime/values/decimal.hpp"

namespace tspec {
namespace {

using Json = nlohmann::json;

// The parser reads an integer as a float only if it does not fit in 64 bits.
bool is_rounded(double number, const std::string& text) {
  constexpr std::size_t kDigits = std::numeric_limits<double>::max_digits10;
  if (text.find_first_of(".eE") == std::string::npos) return true;
  if (text.size() <= kDigits && number != 0) return false;
  const Decimal written(text);
  // Programs print the same float with different last digits, so those do not count.
  const bool is_float = written.significant_digits() <= kDigits && number != 0;
  return !is_float && !written.spells(number);
}

class Builder : public JsonBuilder {
 public:
  using JsonBuilder::JsonBuilder;

  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& text) {
    return add(is_rounded(value, text) ? Json::binary({text.begin(), text.end()}) : Json(value));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) {
    const std::string_view reason = error.what();
    throw EvaluationError("this is not JSON:" + clipped(reason.substr(reason.find(']') + 1), 200));
  }

 private:
  void refuse_repeated(const std::string& key) override {
    throw EvaluationError(fmt::format("the JSON repeats the key {}", in_quotes(key, 60)));
  }
  void check_depth(int depth) override { check_json_depth(depth); }
};

bool has_long_number(const Json& value) {
  return value.is_structured() ? std::any_of(value.begin(), value.end(), has_long_number)
                               : is_long_number(value);
}

std::string dump(const Json& value) {
  if (is_long_number(value)) return {value.get_binary().begin(), value.get_binary().end()};
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string dump_without_secrets(const Json& leaf) {
  const std::string text = leaf.is_string() ? leaf.get<std::string>() : dump(leaf);
  const std::string hidden = without_secrets(text);
  return dump(hidden == text ? leaf : Json(hidden));
}

void append(const Json& value, std::string (*dump_leaf)(const Json&), std::string& out) {
  if (!value.is_structured()) {
    out += dump_leaf(value);
    return;
  }
  out += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) out += ',';
    if (value.is_object()) out += dump_leaf(item.key()) + ':';
    append(*item, dump_leaf, out);
  }
  out += value.is_array() ? ']' : '}';
}

}  // namespace

void check_json_depth(int depth) {
  if (depth > kMaxNesting)
    throw EvaluationError(fmt::format("the JSON is nested more than {} deep", kMaxNesting));
}

Json read_json_text(std::string_view text) {
  // The parser would take it for the end.
  if (contains(text, {"\0", 1})) throw EvaluationError("this is not JSON: it holds a NUL byte");
  Json root;
  Builder builder(root);
  Json::sax_parse(text, &builder);
  return root;
}

std::string write_json_text(const Json& value) {
  if (!has_long_number(value)) return dump(value);
  std::string text;
  append(value, dump, text);
  return text;
}

std::string write_json_text_without_secrets(const Json& value) {
  std::string text;
  append(value, dump_without_secrets, text);
  return text;
}

}  // namespace tspec
