// Reports unknown suite names in `FLAKY suites=`, which would otherwise silently match nothing.
#include "compiler/lowering/options.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"

namespace tspec {
namespace {

using Mentions = std::map<std::string, std::vector<Span>>;

void add_mentions(Context& context, const Layer& layer, Mentions& mentions) {
  if (!layer.has(Keyword::FLAKY)) return;
  for (const Directive* directive : layer.directives) {
    if (!directive->is(Keyword::FLAKY) || directive->is_off()) continue;
    const Expr* options = context.parsed(*directive, Form::Options);
    if (!options) continue;
    for (const Expr& option : options->children) {
      if (option.text != "suites") continue;
      for (std::string& name : named_suites(option.children[0]))
        mentions[std::move(name)].push_back(option.span);
    }
  }
}

}  // namespace

std::string_view unquoted(const Expr& value) {
  const std::string_view text = value.text;
  return value.is(Expr::Kind::String) ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string> named_suites(const Expr& value) {
  std::vector<std::string> names;
  for (const std::string_view name : split(unquoted(value), ",")) names.emplace_back(trim(name));
  return names;
}

void check_flaky_suites(Context& context, const SuiteIndex& index, const Unit& unit) {
  Mentions mentions;
  add_mentions(context, unit.defaults, mentions);
  for (const Layer& test : unit.tests) add_mentions(context, test, mentions);
  const auto& known = context.program.suite_names;
  for (const auto& [name, spans] : mentions) {
    if (index.has_suite(name)) continue;
    const std::string fix =
        did_you_mean(name, {known.begin(), known.end()}, "name it as the ids in `tspec list` do");
    for (const Span span : spans)
      context.report(Code::UnknownTest, span, fmt::format("there is no suite `{}`", name), fix);
  }
}

}  // namespace tspec
