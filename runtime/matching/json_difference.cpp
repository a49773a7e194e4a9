// Explains how two values from read_json differ.
#include "runtime/matching/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/diff.hpp"

namespace tspec::matching {
namespace {

using Json = nlohmann::json;

// Indentation can make the printed form hundreds of times larger than the input.
constexpr std::size_t kPrintedBytes = std::size_t{256} * 1024;
constexpr std::size_t kPathBytes = 300;

// One place in both documents. A value is null where that document has nothing.
struct Place {
  std::string step;
  const Json* expected;
  const Json* actual;
};

std::string key_step(const std::string& key) {
  const bool is_word = !key.empty() && key.size() <= 60 && std::ranges::all_of(key, is_name_letter);
  return is_word ? "." + key : "[" + in_quotes(key, 60) + "]";
}

const Json* member(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  return found == object.end() ? nullptr : &*found;
}

const Json* element(const Json& array, std::size_t index) {
  return index < array.size() ? &array[index] : nullptr;
}

// If the values differ, adds the places below them that lead to the first difference, innermost
// first.
bool differ(const Json* expected, const Json* actual, std::vector<Place>& trail) {
  if (expected == nullptr || actual == nullptr) return true;
  if (expected->is_array() && actual->is_array()) {
    for (std::size_t i = 0; i < std::max(expected->size(), actual->size()); ++i) {
      if (!differ(element(*expected, i), element(*actual, i), trail)) continue;
      trail.push_back({fmt::format("[{}]", i), element(*expected, i), element(*actual, i)});
      return true;
    }
    return false;
  }
  if (!expected->is_object() || !actual->is_object()) return *expected != *actual;
  for (const Json* object : {expected, actual}) {
    for (const auto& [key, value] : object->get_ref<const Json::object_t&>()) {
      if (object == actual && expected->contains(key)) continue;
      if (!differ(member(*expected, key), member(*actual, key), trail)) continue;
      trail.push_back({key_step(key), member(*expected, key), member(*actual, key)});
      return true;
    }
  }
  return false;
}

std::string print_leaf(const Json& value) {
  if (!value.is_binary()) return value.dump();
  return {value.get_binary().begin(), value.get_binary().end()};
}

// Stops soon after kPrintedBytes.
void print(const Json& value, std::size_t depth, std::string& out) {
  if (!value.is_structured() || value.empty()) {
    out += print_leaf(value);
    return;
  }
  out += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (out.size() > kPrintedBytes) return;
    out += item == value.begin() ? "\n" : ",\n";
    out.append(2 * (depth + 1), ' ');
    if (value.is_object()) out += Json(item.key()).dump() + ": ";
    print(*item, depth + 1, out);
  }
  out += '\n';
  out.append(2 * depth, ' ');
  out += value.is_array() ? ']' : '}';
}

std::string printed(const Json* value) {
  if (value == nullptr) return "";
  std::string out;
  print(*value, 0, out);
  return out + '\n';
}

std::string in_brief(const Json* value) {
  if (value == nullptr) return "nothing";
  if (!value->is_structured() || value->empty()) return clipped(print_leaf(*value), 200);
  return fmt::format("an {} of size {}", value->type_name(), value->size());
}

// Of the whole documents if they are small, else of what holds the difference, else of it alone.
std::string diff_along(const std::vector<Place>& trail) {
  for (const Place* place : {&trail.back(), &trail[trail.size() > 1 ? 1 : 0]}) {
    const std::string expected = printed(place->expected);
    const std::string actual = printed(place->actual);
    if (std::max(expected.size(), actual.size()) <= kPrintedBytes) {
      return unified_diff({expected}, {actual});
    }
  }
  return unified_diff({printed(trail.front().expected)}, {printed(trail.front().actual)});
}

}  // namespace

JsonDifference describe_difference(const Json& expected, const Json& actual) {
  std::vector<Place> trail;
  differ(&expected, &actual, trail);
  trail.push_back({"$", &expected, &actual});
  std::string path;
  for (const Place& place : trail) path.insert(0, place.step);
  if (path.size() > kPathBytes) path = "..." + std::string(last_bytes(path, kPathBytes));
  return {path, in_brief(trail.front().expected), in_brief(trail.front().actual),
          diff_along(trail)};
}

}  // namespace tspec::matching
