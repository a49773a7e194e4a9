#include "runtime/values/show.hpp"

#include <fmt/core.h>

#include "base/visible.hpp"
#include "runtime/values/json.hpp"
#include "runtime/values/library.hpp"

namespace tspec {
namespace {

using Kind = Type::Kind;

std::string show_float(double value) {
  const std::string text = fmt::format("{}", value);
  if (text == "-nan") return "nan";
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

void append_quoted(Evaluator& evaluator, Slot value, const Type& type, std::size_t limit,
                   std::string& out);

void append_dictionary(Evaluator& evaluator, Slot value, const Type& type, std::size_t limit,
                       std::string& out) {
  out += '{';
  for (const Slot& entry : as_list(value)) {
    if (&entry != as_list(value).data()) out += ", ";
    if (out.size() > limit) {
      out += "...";
      break;
    }
    append_quoted(evaluator, as_list(entry)[0], *type.key(), limit, out);
    append_quoted(evaluator, as_list(entry)[1], *type.value(), limit, out += ": ");
  }
  out += '}';
}

void append_quoted(Evaluator& evaluator, Slot value, const Type& type, std::size_t limit,
                   std::string& out) {
  if (type.is(Kind::String)) {
    // Without a limit this makes a value, as for repr(), which must stay exact.
    out += limit == Arena::kLimit ? string_literal(as_string(value))
                                  : in_quotes(as_string(value), limit);
  } else if (type.is(Kind::Json)) {
    out += clipped(dump_json(value), limit);
  } else if (type.entry) {
    append_dictionary(evaluator, value, type, limit, out);
  } else if (!type.item && !type.is(Kind::Record)) {
    out += show(evaluator, value, type);
  } else {
    evaluator.check_limits();
    const auto items = as_list(value);
    out += type.item ? '[' : '{';
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out += ", ";
      if (out.size() > limit) {
        out += "...";
        break;
      }
      if (!type.item) out += type.fields[i].name + ": ";
      append_quoted(evaluator, items[i], type.item ? *type.item : *type.fields[i].type, limit, out);
    }
    out += type.item ? ']' : '}';
  }
}

}  // namespace

std::string show(Evaluator& evaluator, Slot value, const Type& type) {
  switch (type.kind) {
    case Kind::Bool: return value != 0 ? "true" : "false";
    case Kind::Int: return std::to_string(value);
    case Kind::Float: return show_float(std::bit_cast<double>(value));
    case Kind::Duration: return format_duration(std::chrono::nanoseconds(value));
    case Kind::Size: return format_size(value);
    case Kind::Date: return format_date(value);
    case Kind::String:
    case Kind::Version: return std::string(as_string(value));
    case Kind::Json: return json_as_text(value);
    default: return show_quoted(evaluator, value, type);
  }
}

std::string show_plain(Evaluator& evaluator, Slot value, const Type& type) {
  if (!type.item) return show(evaluator, value, type);
  std::string text;
  for (const Slot& item : as_list(value)) {
    if (&item != as_list(value).data()) text += ' ';
    text += show(evaluator, item, *type.item);
    evaluator.arena.require_room(text.size());
  }
  return text;
}

std::string show_quoted(Evaluator& evaluator, Slot value, const Type& type, std::size_t limit) {
  std::string out;
  append_quoted(evaluator, value, type, limit, out);
  return out;
}

namespace library {

Slot str(Call call) { return call.string(show(call.evaluator, call[0], call.type(1))); }
Slot repr(Call call) { return call.string(show_quoted(call.evaluator, call[0], call.type(1))); }
Slot plain(Call call) { return call.string(show_plain(call.evaluator, call[0], call.type(1))); }

}  // namespace library
}  // namespace tspec
