// PEGTL rules that build an Expr as they match, and undo it when they backtrack.
#pragma once

#include <algorithm>
#include <string_view>
#include <tao/pegtl.hpp>
#include <vector>

#include "base/strings.hpp"
#include "grammar/expression.hpp"

namespace tspec::building {

struct SyntaxFault {
  const char* at;
  const char* expected;  // null when the expression is nested too deeply
};

struct Builder {
  const Text& text;
  const char* start;  // start of the input: a copy of the text without comments
  std::vector<Expr> stack;
  int nesting = 0;

  // Replaces the stack from `first` on with one node. A `continued` node starts at its first child.
  void reduce(Expr::Kind kind, std::size_t first, std::string_view matched, bool continued) {
    matched = trim_end(matched);
    const std::size_t offset = matched.data() - start;
    Expr node{kind, text.span(offset, offset + matched.size())};
    if (continued) node.span.begin = stack[first].span.begin;
    if (kind <= Expr::Kind::Name || kind == Expr::Kind::Label) node.text = matched;
    for (std::size_t i = first; i < stack.size(); ++i) {
      if (stack[i].is(Expr::Kind::Label)) {
        node.text = std::move(stack[i].text);
      } else {
        node.depth = std::max(node.depth, stack[i].depth + 1);
        node.children.push_back(std::move(stack[i]));
      }
    }
    if (node.depth > kMaxNesting + 2) throw SyntaxFault{matched.data(), nullptr};
    stack.resize(first);
    stack.push_back(std::move(node));
  }

  // Extends the top node's span over its brackets, which get no node of their own.
  void widen(std::string_view matched) {
    const std::size_t offset = matched.data() - start;
    stack.back().span = text.span(offset, offset + trim_end(matched).size());
  }
};

// A PEGTL rule that lets `Self::run(input, builder, inner)` wrap the matching of `Rules`.
template <typename Self, typename... Rules>
struct Wrapper {
  using rule_t = Wrapper;
  using subs_t = tao::pegtl::type_list<Rules...>;

  template <tao::pegtl::apply_mode A, tao::pegtl::rewind_mode, template <typename...> class Action,
            template <typename...> class Control, typename Input>
  static bool match(Input& input, Builder& builder) {
    return Self::run(input, builder, [&] {
      return Control<tao::pegtl::seq<Rules...>>::template match<
          A, tao::pegtl::rewind_mode::required, Action, Control>(input, builder);
    });
  }
};

template <Expr::Kind Kind, bool Continued>
struct Reducing {
  static bool run(auto& input, Builder& builder, const auto& inner) {
    const char* begin = input.current();
    const std::size_t size = builder.stack.size();
    if (!inner()) {
      builder.stack.resize(size);
      return false;
    }
    builder.reduce(Kind, size - (Continued ? 1 : 0), {begin, input.current()}, Continued);
    return true;
  }
};

struct Bracketing {
  static bool run(auto& input, Builder& builder, const auto& inner) {
    const char* begin = input.current();
    if (!inner()) return false;
    builder.widen({begin, input.current()});
    return true;
  }
};

struct Nesting {
  static bool run(auto& input, Builder& builder, const auto& inner) {
    if (++builder.nesting > kMaxNesting + 1) throw SyntaxFault{input.current(), nullptr};
    const bool matched = inner();
    --builder.nesting;
    return matched;
  }
};

template <std::size_t Size>
struct Phrase {
  constexpr Phrase(const char (&phrase)[Size]) { std::copy_n(phrase, Size, letters); }
  char letters[Size];
};

template <Phrase Expected>
struct Needing {
  static bool run(auto& input, Builder& /*builder*/, const auto& inner) {
    if (!inner()) throw SyntaxFault{input.current(), Expected.letters};
    return true;
  }
};

// A node whose children are what its rules built.
template <Expr::Kind Kind, typename... Rules>
using Node = Wrapper<Reducing<Kind, false>, Rules...>;

// The same, with the node to its left as the first child.
template <Expr::Kind Kind, typename... Rules>
using Suffix = Wrapper<Reducing<Kind, true>, Rules...>;

template <typename... Rules>
using Bracketed = Wrapper<Bracketing, Rules...>;

template <typename... Rules>
using Nested = Wrapper<Nesting, Rules...>;

// Fails the whole parse with "expected ...".
template <Phrase Expected, typename... Rules>
using Need = Wrapper<Needing<Expected>, Rules...>;

}  // namespace tspec::building
