#include "compiler/expressions/colour_names.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/results/screen.hpp"

namespace tspec {
namespace {

bool may_be_colour(const Expr& value) {
  if (!value.is(Expr::Kind::String)) return true;
  static const Regex other(
      R"(^(?:default|#[0-9a-f]{6}|1[6-9]|[2-9]\d|1\d\d|2[0-4]\d|25[0-5])$|\\|\{\{)");
  const std::string_view name = std::string_view(value.text).substr(1, value.text.size() - 2);
  return std::ranges::count(kColourNames, name) > 0 || other.search(name);
}

}  // namespace

const Expr* unknown_colour(const Expr& field, const Expr& value) {
  if (!field.is(Expr::Kind::Field) || !is_among(field.text, {"foreground", "background"}))
    return nullptr;
  const Expr& record = field.children[0];
  if (!record.is(Expr::Kind::Call) || record.children[0].text != "cell") return nullptr;
  if (!value.is(Expr::Kind::List)) return may_be_colour(value) ? nullptr : &value;
  const auto found = std::ranges::find_if_not(value.children, may_be_colour);
  return found == value.children.end() ? nullptr : &*found;
}

}  // namespace tspec
