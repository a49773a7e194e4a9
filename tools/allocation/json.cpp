#include "tools/allocation/json.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/encoding.hpp"
#include "base/ranges.hpp"
#include "base/visible.hpp"
#include "tools/allocation/workload.hpp"

namespace tspec::alloc {
namespace {

const nlohmann::json* find(const nlohmann::json* value, std::string_view path) {
  while (value && value->is_object()) {
    if (const auto whole = value->find(path); whole != value->end()) return &*whole;
    const std::size_t dot = path.find('.');
    const auto first = value->find(path.substr(0, dot));
    if (first == value->end()) break;
    value = &*first;
    path.remove_prefix(dot + 1);
  }
  return nullptr;
}

// YAML forbids these, or takes them for line ends.
bool needs_escape(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029 || c == 0xfeff ||
         c == 0xfffe || c == 0xffff;
}

}  // namespace

BadData at_line(std::string_view text, std::size_t offset, std::string_view message) {
  const auto line = std::ranges::count(text.substr(0, offset), '\n') + 1;
  return BadData{fmt::format("line {}: {}", line, message)};
}

Json::Json(const nlohmann::json* value, std::string name)
    : value_(value && !value->is_null() ? value : nullptr), name_(std::move(name)) {}

bool Json::is_array() const { return value_ && value_->is_array(); }
bool Json::is_object() const { return value_ && value_->is_object(); }
bool Json::is_number() const { return value_ && value_->is_number(); }
bool Json::is_text() const { return value_ && value_->is_string(); }
bool Json::is_true() const { return value_ && value_->is_boolean() && value_->get<bool>(); }

std::string Json::dump() const { return value_->dump(); }

Json Json::operator[](std::string_view path) const {
  return {find(value_, path), std::string(path)};
}

std::vector<Json> Json::items() const {
  if (!is_array()) refuse("a list");
  return mapped(*value_, [&](const nlohmann::json& item) { return Json(&item, name_); });
}

std::vector<Json> Json::members() const {
  if (!is_object()) refuse("an object");
  std::vector<Json> all;
  for (auto member = value_->begin(); member != value_->end(); ++member)
    all.emplace_back(&*member, member.key());
  return all;
}

std::string Json::text() const {
  if (value_ && value_->is_number_unsigned()) return std::to_string(value_->get<std::uint64_t>());
  if (!is_text()) refuse("text");
  return value_->get<std::string>();
}

std::string Json::text_or(std::string_view missing) const {
  return value_ ? text() : std::string(missing);
}

double Json::number() const {
  if (!is_number()) refuse("a number");
  return value_->get<double>();
}

double Json::seconds(double per_second) const {
  const double time = number() / per_second;
  if (time < 0 || time > kMostSeconds) refuse("a time from 0 to a million seconds");
  return time;
}

void Json::refuse(std::string_view expected) const {
  const std::string what = name_.empty() ? "a value" : in_quotes(name_);
  if (!value_) throw BadData(fmt::format("{} is missing; expected {}", what, expected));
  const std::string found = is_text() ? ", not " + in_quotes(text()) : "";
  throw BadData(fmt::format("{} must be {}{}", what, expected, found));
}

void for_each_document(std::string_view text, const std::function<void(const Json&)>& visit) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw BadData("it is UTF-16; save it as UTF-8");
  if (is_json_too_deep(text)) throw BadData("it is nested too deeply");
  std::istringstream stream{std::string(text)};
  const auto offset_now = [&]() -> std::size_t {
    return stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
  };
  while ((stream >> std::ws).good()) {
    const std::size_t start = offset_now();
    try {
      nlohmann::json document;
      stream >> document;
      visit(Json(&document, ""));
    } catch (const nlohmann::json::exception&) {
      throw at_line(text, offset_now() - 1,
                    stream.eof() ? "the JSON ends too soon" : "this is not JSON");
    } catch (const BadData& error) {
      throw at_line(text, start, error.what());
    }
  }
}

void require_format(const Json& document) {
  if (const double format = document["format"].number(); format != 1) {
    throw BadData(fmt::format("it has format {}, and this tspec reads format 1{}", format,
                              format > 1 ? "; a newer tspec wrote it" : ""));
  }
}

void read_stored(std::string_view text, std::string_view kind,
                 const std::function<void(const Json&)>& visit) {
  bool is_read = false;
  for_each_document(text, [&](const Json& document) {
    if (std::exchange(is_read, true)) throw BadData("more follows the end of the JSON");
    if (!document["kind"].is_text() || document["kind"].text() != kind)
      throw BadData(fmt::format("it is not a {} file", kind));
    require_format(document);
    visit(document);
  });
  if (!is_read) throw BadData("it is empty");
}

std::string stored_head(std::string_view kind) {
  return fmt::format("{{\n  \"format\": 1,\n  \"kind\": {},\n", json_text(kind));
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string json_text(std::string_view text) {
  if (!is_utf8(text)) throw BadData(in_quotes(text) + " is not UTF-8");
  std::string result = "\"";
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const start = next;
    const char32_t c = utf8::unchecked::next(next);
    if (c == '"' || c == '\\') result += '\\';
    needs_escape(c) ? result += fmt::format("\\u{:04x}", static_cast<unsigned>(c))
                    : result.append(start, next);
  }
  return result + '"';
}

}  // namespace tspec::alloc
