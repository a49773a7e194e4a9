#include "compiler/expressions/types.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

using Kind = Type::Kind;
constexpr std::size_t kLongestName = 120;

bool is_anonymous_record(const Type* type) {
  return type->is(Kind::Record) && type->name.starts_with('{');
}

}  // namespace

const Type::Field* find_field(const Type* record, std::string_view name) {
  const auto found = std::ranges::find(record->fields, name, &Type::Field::name);
  return found == record->fields.end() ? nullptr : &*found;
}

const Type* TypeTable::list_of(const Type* item) {
  if (item == kInvalid) return kInvalid;
  const Type*& type = made_[{{"[]", item}}];
  if (!type) {
    type = &types_.emplace_back(
        Type{Kind::List, "list[" + clipped(item->name, kLongestName) + "]", item});
  }
  return type;
}

const Type* TypeTable::record_of(std::vector<Type::Field> fields) {
  std::vector<std::pair<std::string, const Type*>> key;
  std::vector<std::string> parts;
  for (const Type::Field& field : fields) {
    if (field.type == kInvalid) return kInvalid;
    key.emplace_back(field.name, field.type);
    parts.push_back(field.name + ": " + field.type->name);
  }
  const Type*& type = made_[key];
  if (!type) {
    type = &types_.emplace_back(Type{Kind::Record,
                                     "{" + clipped(join(parts, ", "), kLongestName) + "}", nullptr,
                                     std::move(fields)});
  }
  return type;
}

const Type* TypeTable::dictionary_of(const Type* key, const Type* value) {
  const Type* entry = record_of({{"key", key}, {"value", value}});
  if (entry == kInvalid) return kInvalid;
  const Type*& type = made_[{{"{}", entry}}];
  if (!type) {
    type = &types_.emplace_back(
        Type{.kind = Kind::Dictionary,
             .name = "dict[" + clipped(key->name + ", " + value->name, kLongestName) + "]",
             .entry = entry});
  }
  return type;
}

const Type* TypeTable::variable(const std::string& name) {
  const Type*& type = made_[{{name, nullptr}}];
  if (!type) type = &types_.emplace_back(Type{Kind::Variable, name});
  return type;
}

Type& TypeTable::named_record(std::string name) {
  return types_.emplace_back(Type{Kind::Record, std::move(name)});
}

bool TypeTable::converts(const Type* from, const Type* to) {
  if (from == to || from == kInvalid || to == kInvalid || from == kNever) return true;
  if (from == kJson) return to != kNever;
  if (from == kInt) return to == kFloat;
  if (from == kVersion) return to == kString;
  if (from->is(Kind::List) && to->is(Kind::List)) return converts(from->item, to->item);
  if (to->entry && is_anonymous_record(from)) return from->fields.empty();
  // Keys of another type could have another order.
  if (to->entry && from->entry)
    return (from->key() == to->key() || from->key() == kNever) &&
           converts(from->value(), to->value());
  if (!is_anonymous_record(from) || !to->is(Kind::Record)) return false;
  if (!converts_.contains({from, to})) converts_[{from, to}] = fields_convert(from, to);
  return converts_[{from, to}];
}

bool TypeTable::fields_convert(const Type* from, const Type* to) {
  return from->fields.size() == to->fields.size() &&
         std::ranges::all_of(from->fields, [&](const Type::Field& field) {
           const Type::Field* target = find_field(to, field.name);
           return target && converts(field.type, target->type);
         });
}

const Type* TypeTable::common(const Type* a, const Type* b) {
  if (a == kInvalid || b == kInvalid) return kInvalid;
  if (converts(b, a)) return a;
  if (converts(a, b)) return b;
  if (a->is(Kind::List) && b->is(Kind::List)) {
    const Type* item = common(a->item, b->item);
    return item ? list_of(item) : nullptr;
  }
  if (!is_anonymous_record(a) || !is_anonymous_record(b)) return nullptr;
  if (!common_.contains({a, b})) common_[{a, b}] = common_fields(a, b);
  return common_[{a, b}];
}

const Type* TypeTable::common_fields(const Type* a, const Type* b) {
  if (a->fields.size() != b->fields.size()) return nullptr;
  std::vector<Type::Field> fields = a->fields;
  for (Type::Field& field : fields) {
    const Type::Field* other = find_field(b, field.name);
    field.type = other ? common(field.type, other->type) : nullptr;
    if (!field.type) return nullptr;
  }
  return record_of(std::move(fields));
}

const Type* TypeTable::unrounded(const Type* from, const Type* to) {
  if (to == kFloat && (from == kInt || from == kJson)) return from;
  if (to->item && (from->item || from == kJson))
    return list_of(unrounded(from->item ? from->item : kJson, to->item));
  if (from == to || !is_anonymous_record(from) || !to->is(Kind::Record)) return to;
  if (!unrounded_.contains({from, to})) {
    std::vector<Type::Field> fields = to->fields;
    for (Type::Field& field : fields)
      field.type = unrounded(find_field(from, field.name)->type, field.type);
    unrounded_[{from, to}] = record_of(std::move(fields));
  }
  return unrounded_[{from, to}];
}

namespace {

// What stands for a dictionary without being one: a JSON object, or `{}`.
const Type* key_of_other(const Type* given) { return given == kJson ? kString : kNever; }
const Type* value_of_other(const Type* given) { return given == kJson ? kJson : kNever; }

}  // namespace

void TypeTable::infer(const Type* parameter, const Type* argument, TypeBindings& bindings) {
  // Types share their parts, so each pair is looked at once.
  std::set<Pair> seen;
  const std::function<void(const Type*, const Type*)> match = [&](const Type* wanted,
                                                                  const Type* given) {
    if (!seen.emplace(wanted, given).second) return;
    if (wanted->is(Kind::Variable)) {
      const Type*& bound = bindings[wanted->name];
      const Type* both = bound ? common(bound, given) : given;
      if (both) bound = both;
    } else if (wanted->is(Kind::List) && (given->is(Kind::List) || given == kJson)) {
      match(wanted->item, given == kJson ? kJson : given->item);
    } else if (wanted->entry && given->entry) {
      match(wanted->entry, given->entry);
    } else if (wanted->entry) {
      match(wanted->key(), key_of_other(given));
      match(wanted->value(), value_of_other(given));
    } else if (is_anonymous_record(wanted)) {
      for (const Type::Field& field : wanted->fields) {
        if (const auto* other = find_field(given, field.name)) match(field.type, other->type);
      }
    }
  };
  match(parameter, argument);
}

}  // namespace tspec
