// Numbers, strings with their placeholders, and strings that serve as regexes.
#include <fmt/core.h>

#include "compiler/expressions/checker.hpp"
#include "grammar/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

void escape_interpolated(Node& node) {
  if (node.interpolated) {
    node = call_builtin(Builtin::escape, kString, std::move(node));
    return;
  }
  const auto is_call_of = [&](Builtin builtin) {
    return node.kind == Node::Kind::Builtin && node.number == static_cast<std::int64_t>(builtin);
  };
  if (is_call_of(Builtin::observe) || is_call_of(Builtin::concatenate_strings) ||
      is_call_of(Builtin::join) || node.kind == Node::Kind::MakeList) {
    for (Node& child : node.children) escape_interpolated(child);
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
  return interpolate(scope_.expand(parse_escapes(inside, context_.diagnostics)));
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
  escape_interpolated(regex);
  if (!regex.is_constant() || regex.type != kString) return regex;
  try {
    const Regex checked(as_string(regex.number));
  } catch (const RegexSyntaxError& error) {
    reject(Code::BadRegex, span, fmt::format("bad regex: {}", error.what()),
           error.fix.empty() ? "to look for plain text, use `in`" : error.fix);
  }
  return regex;
}

}  // namespace tspec
