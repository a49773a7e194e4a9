// Lists, records and dictionaries: making them, and reaching into them, into strings and into JSON.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "compiler/expressions/checker.hpp"

namespace tspec {

// A list of constants is one constant, so its length is no part of the shape.
Node ExpressionChecker::gather(const Type* type, std::vector<Node> items) {
  if (!std::ranges::all_of(items, &Node::is_constant)) {
    return {Node::Kind::MakeList, type, 0, std::move(items)};
  }
  return constant(type, context_.program.values.list(mapped(items, &Node::number)));
}

Node ExpressionChecker::list(const Expr& expression) {
  std::vector<Node> items;
  const Type* type = kNever;
  for (const Expr& item : expression.children) {
    items.push_back(check(item));
    const Type* both = types_.common(type, items.back().type);
    if (!both) {
      return reject(Code::TypeMismatch, item.span,
                    fmt::format("this item is {}, but those before it are {}",
                                items.back().type->name, type->name),
                    "give all items of a list one type");
    }
    type = both;
  }
  for (Node& item : items) item = convert(std::move(item), type);
  return gather(types_.list_of(type), std::move(items));
}

Node ExpressionChecker::record(const Expr& expression) {
  return make_record(mapped(expression.children, [&](const Expr& named) {
    return Argument{named.text, check(named.children[0]), named.span};
  }));
}

Node ExpressionChecker::dictionary(const Expr& expression) {
  Expr entries{Expr::Kind::List, expression.span};
  for (std::size_t i = 0; i < expression.children.size(); i += 2) {
    const auto named = [&](const char* name, const Expr& value) {
      return Expr{Expr::Kind::Named, value.span, name, {value}};
    };
    entries.children.push_back(
        {Expr::Kind::Record,
         expression.children[i].span,
         "",
         {named("key", expression.children[i]), named("value", expression.children[i + 1])}});
  }
  Node made = list(entries);
  if (!made.type->item || made.type->item == kNever) return {};
  const Type* key = made.type->item->fields[0].type;
  const Type* type = types_.dictionary_of(key, made.type->item->fields[1].type);
  return call_builtin(Builtin::dict_of_entries, type, std::move(made), address(key));
}

Node ExpressionChecker::make_record(std::vector<Argument> fields) {
  std::vector<Type::Field> shape;
  std::vector<Node> values;
  std::map<std::string_view, Span> seen;
  for (Argument& each : fields) {
    if (const auto [first, is_new] = seen.emplace(each.name, each.span); !is_new) {
      context_.diagnostics.add(defined_twice(each.name, each.span, first->second));
      return {};
    }
    shape.push_back({each.name, each.value.type});
    values.push_back(std::move(each.value));
  }
  return gather(types_.record_of(std::move(shape)), std::move(values));
}

Node ExpressionChecker::field(Node record_value, const std::string& spelling, Span span) {
  const Type* type = record_value.type;
  if (type == kInvalid) return {};
  if (type == kJson) {
    return call_builtin(Builtin::json_field, kJson, std::move(record_value), text(spelling));
  }
  if (const Type::Field* found = find_field(type, spelling)) {
    const std::int64_t index = found - type->fields.data();
    if (spelling == "exit_code") {
      depend(kConstant, kReadsSubjectCode, span);
      return call_builtin(Builtin::read_exit_code, found->type, std::move(record_value),
                          constant(kInt, index));
    }
    return make_node(Node::Kind::Field, found->type, index, std::move(record_value));
  }
  std::vector<std::string_view> names(type->fields.size());
  std::ranges::transform(type->fields, names.begin(), &Type::Field::name);
  return reject(
      Code::UnknownName, span, fmt::format("{} has no field `{}`", type->name, spelling),
      did_you_mean(spelling, names, "only records and JSON have fields; a call needs brackets"));
}

Node ExpressionChecker::index(const Expr& expression) {
  Node container = check(expression.children[0]);
  if (expression.children.size() == 3) return slice(std::move(container), expression);
  const Type* type = container.type;
  Node key = check(expression.children[1]);
  if (type == kInvalid) return {};
  if (type == kJson && key.type == kString) {
    return call_builtin(Builtin::json_field, kJson, std::move(container), std::move(key));
  }
  if (type->entry) {
    return call_builtin(Builtin::dict_item, type->value(), std::move(container),
                        coerce(std::move(key), type->key(), expression.children[1].span),
                        address(type->key()));
  }
  key = coerce(std::move(key), kInt, expression.children[1].span);
  if (type->item)
    return make_node(Node::Kind::Item, type->item, 0, std::move(container), std::move(key));
  if (type == kJson || type == kString) {
    return call_builtin(type == kJson ? Builtin::json_item : Builtin::character_at, type,
                        std::move(container), std::move(key));
  }
  return reject(
      Code::TypeMismatch, expression.span, fmt::format("{} has no items", type->name),
      "index a list, a dictionary, a string or JSON; a record's field is written `.name`");
}

Node ExpressionChecker::slice(Node container, const Expr& expression) {
  const auto bound = [&](const Expr& written, Slot otherwise) {
    return written.is(Expr::Kind::Absent) ? immediate(kInt, otherwise) : check(written, kInt);
  };
  Node from = bound(expression.children[1], 0);
  Node to = bound(expression.children[2], std::numeric_limits<Slot>::max());
  if (container.type == kJson) container = convert(std::move(container), types_.list_of(kJson));
  if (!container.type->item) container = coerce(std::move(container), kString, expression.span);
  const Type* type = container.type;
  return call_builtin(type->item ? Builtin::slice_list : Builtin::slice_string, type,
                      std::move(container), std::move(from), std::move(to));
}

Node ExpressionChecker::comprehension(const Expr& expression) {
  const std::size_t result = routine_.locals++;
  const std::size_t outer_locals = locals_.size();
  const bool was_observing = observing_;
  const Type* item = kInvalid;
  Node loop = clauses(expression, 1, result, item);
  locals_.resize(outer_locals);
  observing_ = was_observing;
  const Type* type = types_.list_of(item);
  return make_node(Node::Kind::Bind, type, result, call_builtin(Builtin::new_list, type),
                   std::move(loop));
}

// Every clause gives the list that is being built.
Node ExpressionChecker::clauses(const Expr& expression, std::size_t first, std::size_t result,
                                const Type*& item) {
  const Context::RecursionGuard guard(context_, expression.span);
  if (!guard) return {};
  const auto built = [&] { return make_node(Node::Kind::Local, kInt, result); };
  if (first == expression.children.size()) {
    Node value = check(expression.children[0]);
    item = value.type;
    return call_builtin(Builtin::append, kInt, built(), std::move(value));
  }
  const Expr& clause = expression.children[first];
  if (clause.is(Expr::Kind::If)) {
    Node condition = check(clause.children[0], kBool);
    return make_node(Node::Kind::Choose, kInt, 0, std::move(condition),
                     clauses(expression, first + 1, result, item), built());
  }
  Node source = check(clause.children[0]);
  if (source.type == kJson) source = convert(std::move(source), types_.list_of(kJson));
  if (!source.type->item && source.type != kInvalid) {
    reject(
        Code::TypeMismatch, clause.children[0].span,
        fmt::format("expected a list, but this is {}", source.type->name),
        source.type->entry
            ? "write keys(), values() or items()"
            : "make a list of text with lines(), split() or chars(), and of a number with range()");
  }
  observing_ = false;
  const std::size_t variable = routine_.locals++;
  locals_.push_back({clause.text, source.type->item ? source.type->item : kInvalid, variable});
  return make_node(Node::Kind::Loop, kInt, variable, std::move(source),
                   clauses(expression, first + 1, result, item), built());
}

}  // namespace tspec
