// Numbers, strings with their placeholders, and strings that serve as regexes.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/strings.hpp"
#include "compiler/expressions/checker.hpp"
#include "compiler/expressions/regex_places.hpp"

namespace tspec {
namespace {

bool is_call_of(const Node& node, Builtin builtin) {
  return node.kind == Node::Kind::Builtin && node.number == static_cast<std::int64_t>(builtin);
}

bool is_plain_join(const Node& node) {
  return is_call_of(node, Builtin::join) && node.children[0].kind == Node::Kind::MakeList &&
         node.children[1].is_constant() && node.children[1].type == kString &&
         as_string(node.children[1].number).empty();
}

// The strings that `node` puts end to end.
void collect_parts(Node& node, std::vector<Node*>& parts) {
  if (is_call_of(node, Builtin::observe)) {
    collect_parts(node.children[0], parts);
  } else if (is_call_of(node, Builtin::concatenate_strings)) {
    for (Node& child : node.children) collect_parts(child, parts);
  } else if (is_plain_join(node)) {
    for (Node& child : node.children[0].children) collect_parts(child, parts);
  } else {
    parts.push_back(&node);
  }
}

// Visits the placeholders whose text reaches the value of `node` unchanged.
void for_each_interpolated(Node& node, const std::function<void(Node&)>& visit) {
  if (node.interpolated) {
    visit(node);
  } else if (node.kind == Node::Kind::Choose) {
    for (Node& branch : std::span(node.children).subspan(1)) for_each_interpolated(branch, visit);
  } else if (node.kind == Node::Kind::MakeList || is_call_of(node, Builtin::observe) ||
             is_call_of(node, Builtin::concatenate_strings) || is_call_of(node, Builtin::join) ||
             is_call_of(node, Builtin::repeat_string)) {
    for (Node& child : node.children) for_each_interpolated(child, visit);
  }
}

}  // namespace

Node ExpressionChecker::text(std::string_view value) {
  return constant(kString, context_.program.values.string(value));
}

Node ExpressionChecker::number(const Expr& expression) {
  const std::string digits = replace_all(expression.text, "_", "");
  if (const auto whole = parse_int(digits)) return constant(kInt, *whole);
  if (digits.find_first_not_of("-0123456789") == std::string::npos) {
    return reject(Code::BadExpression, expression.span, "this number does not fit in 64 bits",
                  "write it as a float");
  }
  if (const auto real = parse_float(digits)) return constant(kFloat, std::bit_cast<Slot>(*real));
  if (const auto time = parse_duration(digits)) return constant(kDuration, time->count());
  if (const auto bytes = parse_size(digits)) return constant(kSize, *bytes);
  return reject(Code::BadExpression, expression.span,
                fmt::format("`{}` is no number, duration or size", expression.text),
                "the units are ns us ms s m h d, and B KB MB GB");
}

Node ExpressionChecker::string(const Expr& expression) {
  const std::string_view written = expression.text;
  if (expression.is(Expr::Kind::RawString)) return text(written.substr(2, written.size() - 3));
  const Text inside(std::string(written.substr(1, written.size() - 2)), expression.span);
  Fragments fragments = parse_escapes(inside, context_.diagnostics);
  refuse_expressions_in_braces(fragments);
  return interpolate(scope_.expand(fragments));
}

// The scope does the same for its own names, but knows no parameter or loop variable.
void ExpressionChecker::refuse_expressions_in_braces(Fragments& fragments) {
  for (Fragment& fragment : fragments) {
    if (fragment.kind != Fragment::Kind::Lookalike) continue;
    const std::vector<std::string_view> names = names_in_braces(fragment);
    const auto local = std::ranges::find_first_of(names, locals_, {}, {}, &Local::name);
    if (local == names.end()) continue;
    scope_.refuse_lookalike(fragment, *local);
    fragment.kind = Fragment::Kind::Literal;
  }
}

Node ExpressionChecker::interpolate(const Parts& parts) {
  if (parts.empty()) return text("");
  if (parts.size() == 1 && !parts[0].is_value) return text(parts[0].text);
  Node pieces = make_node(Node::Kind::MakeList, types_.list_of(kString), 0);
  for (const Part& part : parts) {
    if (!part.is_value) {
      pieces.children.push_back(text(part.text));
      continue;
    }
    Node value = placeholder(part);
    const Type* type = value.type;
    pieces.children.push_back(
        call_builtin(Builtin::plain, kString, std::move(value), address(type)));
    pieces.children.back().interpolated = true;
  }
  return call_builtin(Builtin::join, kString, std::move(pieces), text(""));
}

Node ExpressionChecker::pattern(Node regex, Span span) {
  if (regex.type != kString) return regex;
  std::vector<Node*> parts;
  collect_parts(regex, parts);
  std::vector<RegexHole> holes;
  std::vector<Node*> values;
  std::string written;
  bool is_all_known = true;
  for (Node* part : parts) {
    if (part->interpolated) {
      holes.push_back({std::exchange(written, ""), part->children[0].type == kInt, span});
      values.push_back(part);
    } else if (part->is_constant() && part->type == kString) {
      written += as_string(part->number);
    } else {
      is_all_known = false;
    }
  }
  try {
    check_regex_holes(context_, holes, written);
  } catch (const RegexSyntaxError& error) {
    if (is_all_known) {
      reject(Code::BadRegex, span, fmt::format("bad regex: {}", error.what()),
             error.fix.empty() ? "to look for plain text, use `in`" : error.fix);
    }
  }
  for (std::size_t i = 0; i < holes.size(); ++i) values[i]->interpolated = !holes[i].is_count;
  // In a group, so that a quantifier after it repeats all of it.
  for_each_interpolated(regex, [&](Node& value) {
    Node escaped = call_builtin(Builtin::escape, kString, std::move(value));
    value = call_builtin(
        Builtin::concatenate_strings, kString, text("(?:"),
        call_builtin(Builtin::concatenate_strings, kString, std::move(escaped), text(")")));
  });
  return regex;
}

Node ExpressionChecker::replacement(Node written) {
  for_each_interpolated(written, [&](Node& value) {
    value = call_builtin(Builtin::sub, kString, std::move(value), text(R"(\\)"), text(R"(\\\\)"));
  });
  return written;
}

}  // namespace tspec
