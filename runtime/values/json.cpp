#include "runtime/values/json.hpp"

#include <fmt/core.h>
#include <utf8.h>
#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/decimal.hpp"
#include "runtime/values/json_text.hpp"
#include "runtime/values/library.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

using Json = nlohmann::json;
using Kind = Type::Kind;

// What a parsed document takes in memory, at most, for each byte of its text.
constexpr std::size_t kBytesPerByte = 8;

const Json& as_json(Slot value) { return pointee<Json>(value); }

std::string dump(const Json& value) { return write_json_text(value); }

[[noreturn]] void refuse(const Json& value, std::string_view wanted) {
  throw EvaluationError(
      fmt::format("expected {}, but the JSON is {}", wanted, clipped(dump(value), 80)));
}

void check_depth(const Json& value, int depth) {
  if (!value.is_structured()) return;
  check_json_depth(depth + 1);
  for (const Json& item : value) check_depth(item, depth + 1);
}

// Exact for every 64-bit integer, signed or not.
long double number_of(const Json& value) {
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  return value.get<double>();
}

bool is_number(const Json& value) { return value.is_number() || is_long_number(value); }

// `number` is an int or a float. Programs pad a large float with zeros, so that spelling equals it.
std::partial_ordering order_number(const Json& value, long double number) {
  if (!is_long_number(value)) return number_of(value) <=> number;
  if (!std::isfinite(number)) return 0 <=> number;
  const Decimal written(dump(value));
  const auto real = static_cast<double>(number);
  if (real == number && written.spells(real)) return std::partial_ordering::equivalent;
  return written <=> Decimal::exactly(number);
}

std::partial_ordering order_numbers(const Json& a, const Json& b) {
  if (!is_long_number(b)) return order_number(a, number_of(b));
  if (!is_long_number(a)) return 0 <=> order_number(b, number_of(a));
  return Decimal(dump(a)) <=> Decimal(dump(b));
}

// Fractions are rounded, as any float is, but an integer is not.
double float_of(const Json& value) {
  const double real = nearest_float(to_slot(&value));
  if (!is_long_number(value)) return library::exact_float(number_of(value));
  const std::string text = dump(value);
  if (text.find_first_of(".eE") != std::string::npos || Decimal(text).spells(real)) return real;
  throw EvaluationError(
      fmt::format("a float cannot hold {} exactly; round it with float()", clipped(text, 80)));
}

// Nothing unless it is a whole number that fits.
std::optional<Slot> int_of(const Json& value) {
  if (!is_number(value)) return std::nullopt;
  const long double number =
      is_long_number(value) ? std::strtold(dump(value).c_str(), nullptr) : number_of(value);
  if (number != std::trunc(number) || number < -0x1p63L || number >= 0x1p63L) return std::nullopt;
  if (is_long_number(value) && Decimal(dump(value)) != Decimal::exactly(number))
    return std::nullopt;
  return static_cast<Slot>(number);
}

std::partial_ordering order(const Json& a, const Json& b) {
  if (is_number(a) && is_number(b)) return order_numbers(a, b);
  if (a.type() != b.type()) return std::partial_ordering::unordered;
  if (a.is_string()) return a.get_ref<const std::string&>() <=> b.get_ref<const std::string&>();
  if (!a.is_structured())
    return a == b ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end(); ++i, ++j) {
    if (a.is_object() && i.key() != j.key()) return i.key() <=> j.key();
    if (const auto result = order(*i, *j); result != 0) return result;
  }
  return a.size() <=> b.size();
}

bool spells(std::string_view text, const Json& value) {
  if (value.is_boolean()) return text == dump(value);
  static const Regex number(R"(\A-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d\d?)?\Z)");
  return is_number(value) && number.search(text) && Decimal(text) == Decimal(dump(value));
}

constexpr const char* kBytesKey = "hex";

Json build(Evaluator& evaluator, Slot value, const Type& type, int depth, std::size_t& weight) {
  evaluator.check_limits();
  evaluator.arena.require_room(weight += 2 * sizeof(Json));
  switch (type.kind) {
    case Kind::Bool: return value != 0;
    case Kind::Int: return value;
    case Kind::Float:
      // JSON has no such numbers, and null would hide which it was.
      if (!std::isfinite(std::bit_cast<double>(value))) return show(evaluator, value, type);
      return std::bit_cast<double>(value);
    case Kind::Json:
      check_depth(as_json(value), depth);
      weight += dump(as_json(value)).size() * kBytesPerByte;
      return as_json(value);
    case Kind::List:
    case Kind::Record: break;
    case Kind::Dictionary: {
      const auto has_text_key = [](Slot entry) {
        return utf8::is_valid(as_string(as_list(entry)[0]));
      };
      if (!type.key()->is(Kind::String) || !std::ranges::all_of(as_list(value), has_text_key))
        return build(evaluator, value, {.kind = Kind::List, .item = type.entry}, depth, weight);
      check_json_depth(depth + 1);
      Json object = Json::object();
      for (const Slot entry : as_list(value)) {
        object[as_string(as_list(entry)[0])] =
            build(evaluator, as_list(entry)[1], *type.value(), depth + 1, weight);
      }
      return object;
    }
    default: {
      std::string text = show(evaluator, value, type);
      weight += text.size();
      // A JSON string can hold only Unicode.
      if (!utf8::is_valid(text))
        return Json::object({{kBytesKey, boost::algorithm::hex_lower(text)}});
      return text;
    }
  }
  check_json_depth(++depth);
  Json made = type.item ? Json::array() : Json::object();
  const auto items = as_list(value);
  for (std::size_t i = 0; i < items.size(); ++i) {
    Json& place = type.item ? made[i] : made[type.fields[i].name];
    place =
        build(evaluator, items[i], type.item ? *type.item : *type.fields[i].type, depth, weight);
  }
  return made;
}

const Json& member(const Json& object, const std::string& key) {
  if (!object.is_object()) refuse(object, fmt::format("an object with {}", in_quotes(key)));
  if (const auto found = object.find(key); found != object.end()) return *found;
  const std::vector<std::string_view> keys = json_keys(to_slot(&object));
  throw EvaluationError(fmt::format("the JSON has no key {}; {}", in_quotes(key),
                                    did_you_mean(key, keys, "it is " + clipped(dump(object), 80))));
}

Slot parse_string_as(const Json& value, const Type& type) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  std::optional<Slot> parsed;
  if (type.is(Kind::Date)) parsed = parse_date(text);
  if (type.is(Kind::Size)) parsed = parse_size(text);
  if (const auto time = parse_duration(text); time && type.is(Kind::Duration))
    parsed = time->count();
  if (!parsed) refuse(value, type.name);
  return *parsed;
}

}  // namespace

Slot parse_json(Arena& arena, std::string_view text) {
  arena.require_room(text.size(), kBytesPerByte);
  return to_slot(arena.keep(read_json_text(text), text.size() * kBytesPerByte));
}

std::string dump_json(Slot value) { return dump(as_json(value)); }

std::string dump_json_without_secrets(Slot value) {
  return write_json_text_without_secrets(as_json(value));
}

std::string json_as_text(Slot value) {
  return as_json(value).is_string() ? as_json(value).get<std::string>() : dump_json(value);
}

std::partial_ordering order_json(Slot a, Slot b) { return order(as_json(a), as_json(b)); }

bool is_nearly_same_json(Evaluator& evaluator, Slot a, Slot b) {
  const Json& left = as_json(a);
  const Json& right = as_json(b);
  if (left.is_structured()) {
    if (left.type() != right.type() || left.size() != right.size()) return false;
    for (auto i = left.begin(), j = right.begin(); i != left.end(); ++i, ++j) {
      if (left.is_object() && i.key() != j.key()) return false;
      const bool is_near = is_nearly_same_json(evaluator, to_slot(&*i), to_slot(&*j));
      if (!is_near && order(*i, *j) != 0) return false;
    }
    return true;
  }
  if (!as_json(a).is_string()) std::swap(a, b);
  if (!as_json(a).is_string()) return false;
  const std::string_view text = as_json(a).get_ref<const std::string&>();
  const Json& other = as_json(b);
  if (other.is_string())
    return evaluator.near_misses.is_one_between(text, other.get_ref<const std::string&>());
  const bool is_spelled = !evaluator.runs_examples() && spells(trim(text), other);
  if (is_spelled) evaluator.near_misses.cause = MissCause::JsonType;
  return is_spelled;
}

std::partial_ordering order_json_number(Slot value, long double number) {
  if (!is_number(as_json(value))) refuse(as_json(value), "float");
  return order_number(as_json(value), number);
}

double nearest_float(Slot value) {
  const Json& json = as_json(value);
  if (!is_number(json)) refuse(json, "float");
  return is_long_number(json) ? std::strtod(dump(json).c_str(), nullptr) : json.get<double>();
}

std::string_view json_kind(Slot value) {
  return is_number(as_json(value)) ? "number" : as_json(value).type_name();
}

Slot json_items(Arena& arena, Slot array) {
  ListValue* made = arena.unfilled_list(as_json(array).size());
  Slot* item = made->items;
  for (const Json& each : as_json(array)) *item++ = to_slot(&each);
  return to_slot(made);
}

std::vector<std::string_view> json_keys(Slot object) {
  const Json& value = as_json(object);
  std::vector<std::string_view> names;
  for (auto entry = value.begin(); entry != value.end(); ++entry) names.push_back(entry.key());
  return names;
}

std::optional<Slot> json_member(Slot object, std::string_view key) {
  const auto found = as_json(object).find(key);
  return found == as_json(object).end() ? std::nullopt : std::optional(to_slot(&*found));
}

Slot value_to_json(Evaluator& evaluator, Slot value, const Type& type) {
  std::size_t weight = 0;
  Json made = build(evaluator, value, type, 0, weight);
  return to_slot(evaluator.arena.keep(std::move(made), weight));
}

Slot value_from_json(Evaluator& evaluator, Slot value, const Type& type) {
  const Json& json = as_json(value);
  const auto require = [&](bool fits) {
    if (!fits) refuse(json, type.name);
  };
  std::vector<Slot> items;
  switch (type.kind) {
    case Kind::Json: return value;
    case Kind::Bool: require(json.is_boolean()); return json.get<bool>();
    case Kind::Float: return library::from_real(float_of(json));
    case Kind::Int:
      if (const auto whole = int_of(json)) return *whole;
      refuse(json, type.name);
    case Kind::String:
    case Kind::Version:
      require(json.is_string());
      return evaluator.arena.borrowed_string(json.get_ref<const std::string&>());
    case Kind::List:
      require(json.is_array());
      for (const Json& item : json)
        items.push_back(value_from_json(evaluator, to_slot(&item), *type.item));
      return evaluator.arena.list(items);
    case Kind::Record:
      for (const Type::Field& field : type.fields) {
        items.push_back(
            value_from_json(evaluator, to_slot(&member(json, field.name)), *field.type));
      }
      return evaluator.arena.list(items);
    case Kind::Dictionary:
      require(json.is_object() && type.key()->is(Kind::String));
      for (auto entry = json.begin(); entry != json.end(); ++entry) {
        items.push_back(evaluator.arena.list(
            std::array{evaluator.arena.borrowed_string(entry.key()),
                       value_from_json(evaluator, to_slot(&*entry), *type.value())}));
      }
      return evaluator.arena.list(items);
    default: return parse_string_as(json, type);
  }
}

namespace library {

Slot json(Call call) { return parse_json(call.arena(), call.text(0)); }

Slot json_object(Call call) {
  const auto names = call.list(0);
  if (names.size() != call.list(1).size())
    throw EvaluationError("an object needs as many values as keys");
  Json object = Json::object();
  std::size_t weight = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    weight += as_string(names[i]).size();
    object[as_string(names[i])] =
        build(call.evaluator, call.list(1)[i], *basic_type(Kind::Json), 1, weight);
  }
  return to_slot(call.arena().keep(std::move(object), weight));
}

Slot to_json(Call call) { return value_to_json(call.evaluator, call[0], call.type(1)); }

Slot json_null(Call /*call*/) {
  static const Json null;
  return to_slot(&null);
}

Slot int_of_json(Call call) {
  const Json& value = as_json(call[0]);
  if (value.is_string()) {
    const Slot text = call.string(value.get<std::string>());
    return int_of_string({call.evaluator, &text});
  }
  if (const auto whole = int_of(value)) return *whole;
  if (!value.is_number_float() && !is_long_number(value)) refuse(value, "int");
  if (value.is_number_float()) {
    const Slot real = from_real(value.get<double>());
    return int_of_float({call.evaluator, &real});
  }
  const Slot digits = call.string(Decimal(dump(value)).whole_part());
  return int_of_string({call.evaluator, &digits});
}

Slot json_length(Call call) {
  const Json& value = as_json(call[0]);
  if (value.is_string())
    return static_cast<Slot>(call.evaluator.characters.length(value.get_ref<const std::string&>()));
  if (!value.is_structured()) refuse(value, "an array, an object or a string");
  return static_cast<Slot>(value.size());
}

Slot keys(Call call) {
  const Json& value = as_json(call[0]);
  if (!value.is_object()) refuse(value, "an object");
  return call.strings(json_keys(call[0]));
}

Slot kind(Call call) { return call.string(json_kind(call[0])); }

Slot json_field(Call call) { return to_slot(&member(as_json(call[0]), std::string(call.text(1)))); }

Slot json_item(Call call) {
  const Json& value = as_json(call[0]);
  if (!value.is_array()) refuse(value, "an array");
  return to_slot(&value[checked_index(call[1], value.size())]);
}

Slot in_json(Call call) {
  const Json& item = as_json(call[0]);
  const Json& container = as_json(call[1]);
  const auto text_of = [](const Json& value) -> std::string_view {
    return value.get_ref<const std::string&>();
  };
  NearMisses& misses = call.evaluator.near_misses;
  if (container.is_array()) {
    const auto is_near = [&](const Json& other) {
      return is_nearly_same_json(call.evaluator, call[0], to_slot(&other));
    };
    return std::any_of(container.begin(), container.end(),
                       [&](const Json& other) { return order(item, other) == 0; }) ||
           (std::any_of(container.begin(), container.end(), is_near) && misses.answer());
  }
  if (!item.is_string()) refuse(container, "an array");
  const std::string_view text = text_of(item);
  if (container.is_string()) return has_text(call, text_of(container), text);
  if (!container.is_object()) refuse(container, "an array, an object or a string");
  const auto is_near = [&](std::string_view key) { return misses.is_one_between(text, key); };
  return container.contains(std::string(text)) ||
         (has_marks_of_saving(text) && std::ranges::any_of(json_keys(call[1]), is_near) &&
          misses.answer());
}

}  // namespace library
}  // namespace tspec
