// Checked expressions: a small tree that the code generator translates node by node.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "compiler/expressions/types.hpp"
#include "runtime/plan/plan.hpp"

namespace tspec {

struct Directive;

enum class Arithmetic { Add, Subtract, Multiply, Divide, Modulo, Negate };
enum class Relation { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

struct Node {
  // Each comment below reads: what `number` holds; what the children are.
  enum class Kind {
    Constant,      // the value; after seal(), its index in `constants`
    Immediate,     // the value, which is compiled into the code
    Local,         // which
    Bind,          // which local; its value, the result
    Choose,        // ; condition, result if true, result if false
    Loop,          // which local; list, body, the result
    Builtin,       // a Builtin; arguments
    Call,          // the function's id; its Formula, arguments
    IntMath,       // an Arithmetic; operands
    FloatMath,     // an Arithmetic; operands
    IntCompare,    // a Relation; operands
    FloatCompare,  // a Relation; operands
    IntToFloat,    // ; operand
    MakeList,      // ; items, or a record's fields
    Field,         // which; record
    Item,          // ; list, index
    Length,        // ; list
    While,         // ; condition, body, the result
    Switch,        // ; which, from 0; each result
    Retry,         // ; the result, which a Restart inside it starts again
    Restart,       // ; what to do first
    Foreign,       // ; an Immediate for each CType. Calls a C function
  };

  Kind kind = Kind::Immediate;
  const Type* type = kInvalid;
  std::int64_t number = 0;
  std::vector<Node> children;
  bool interpolated = false;  // a value inside a string literal, which a regex must escape
  bool is_address = false;    // a constant that differs from run to run

  bool is_constant() const { return kind == Kind::Constant; }
};

// Moves the children in, which a braced list cannot.
template <typename Number, typename... Children>
Node make_node(Node::Kind kind, const Type* type, Number number, Children... children) {
  Node node{kind, type, static_cast<std::int64_t>(number)};
  (node.children.push_back(std::move(children)), ...);
  return node;
}

inline Node constant(const Type* type, Slot value) { return {Node::Kind::Constant, type, value}; }
inline Node immediate(const Type* type, Slot value) { return {Node::Kind::Immediate, type, value}; }
inline Node address(const void* pointer) {
  return {
      .kind = Node::Kind::Constant, .type = kInt, .number = to_slot(pointer), .is_address = true};
}

template <typename... Arguments>
Node call_builtin(Builtin builtin, const Type* type, Arguments... arguments) {
  return make_node(Node::Kind::Builtin, type, builtin, std::move(arguments)...);
}

// An expression or a function, ready to be compiled.
struct Routine {
  Formula formula;
  std::string function_name;       // empty for an expression
  const Directive* let = nullptr;  // if it is the value of one
  bool is_recursive = false;       // a GEN that may lead to itself, or to one that does
  std::size_t parameters = 0;
  std::size_t locals = 0;  // parameters first
  Node body;
  std::vector<Slot> constants;
  std::vector<const Routine*> uses;
  std::vector<const Step*> subjects;  // that it calls itself
  Span latest;                        // the name that gave the formula its stage
};

inline constexpr std::array kFileReaders = {Builtin::read, Builtin::path_kind, Builtin::file_size,
                                            Builtin::file_mode, Builtin::glob};

// Sets the body, and moves its constants into the table.
void seal(Routine& routine, Node body);

}  // namespace tspec
