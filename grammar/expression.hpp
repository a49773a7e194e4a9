// The syntax of expressions, and of the directives that are built from them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

struct Expr {
  // Each comment below reads: what `text` holds; what the children are.
  enum class Kind {
    Number,         // digits and unit
    String,         // the literal with its quotes
    RawString,      // the literal with r and its quotes
    Name,           // the name
    List,           // ; items
    Record,         // ; Named fields
    Dictionary,     // ; each key, followed by its value
    Named,          // name; value
    Unary,          // operator; operand
    Binary,         // operator; left, right
    Comparison,     // ; first operand, then a Named with the operator for each further one
    Conditional,    // ; value, condition, other value
    Call,           // ; callee, arguments
    Field,          // name; record
    Index,          // ; container, index, and for a slice its end
    Comprehension,  // ; item, For and If clauses
    For,            // variable; list
    If,             // ; condition
    Absent,         // placeholder for an omitted optional part
    Parameter,      // name; type, default
    Definition,     // name; type, value, and for a function its Parameters
    Alternatives,   // ; each Alternative of a GEN
    Alternative,    // ; weight, condition, a Named for each draw and an If for each assume, value
    Options,        // ; Named options, then perhaps an If
    Label,          // only while parsing: becomes its parent's text
  };

  Kind kind;
  Span span;
  std::string text;
  std::vector<Expr> children;
  int depth = 1;

  bool is(Kind wanted) const { return kind == wanted; }
};

// Which grammar to parse. Binding and the forms after it produce a Kind::Definition.
enum class Form {
  Expression,
  Options,      // key="value" ... [if condition]
  Label,        // value [if condition]
  Assignments,  // name = value, ...: a Record
  Binding,      // name [: type] = value
  Iteration,    // name in list
  TypeName,     // Name = type
  Function,     // name(parameters) -> type [= body]
  Signature,    // name(parameters), whose children are just those
  Generator,    // name(parameters) -> type = alternatives
};

std::optional<Expr> parse_expression(Form form, const Text& text, Diagnostics& diagnostics);

}  // namespace tspec
