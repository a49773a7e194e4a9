#include "compiler/expressions/named_marks.hpp"

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

SavingMarks marks_in_literal(std::string_view spelling) {
  const auto if_any = [&](SavingMarks mark, std::string_view one, std::string_view other) {
    return contains(spelling, one) || contains(spelling, other) ? mark : 0;
  };
  return if_any(kLastNewline, R"(\n)", R"(\x0)") | if_any(kCarriageReturn, R"(\r)", R"(\x0)") |
         if_any(kEncodingMark, "feff", "FEFF");
}

// To cut a text into lines, to join them or to strip one says nothing of a value's end.
bool is_line_separator(const Expr& call, const Expr& argument) {
  static const Regex line_ends(R"(^["'](?:\\[rn])+["']$)");
  return call.is(Expr::Kind::Call) &&
         is_among(call.children[0].text, {"split", "join", "strip", "rstrip", "removesuffix"}) &&
         line_ends.search(argument.text);
}

}  // namespace

SavingMarks marks_named_in(const Expr& expression) {
  SavingMarks marks = 0;
  // Without recursion, since the checker has not yet refused what is too deep.
  std::vector<const Expr*> open = {&expression};
  while (!open.empty()) {
    const Expr& part = *open.back();
    open.pop_back();
    if (part.is(Expr::Kind::String) || part.is(Expr::Kind::RawString))
      marks |= marks_in_literal(part.text);
    for (const Expr& child : part.children) {
      if (!is_line_separator(part, child)) open.push_back(&child);
    }
  }
  return marks;
}

}  // namespace tspec
