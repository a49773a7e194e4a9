#include "compiler/expressions/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/expressions/library.hpp"
#include "grammar/fragments.hpp"

namespace tspec {

Definition* Variables::define(Definition definition) {
  const std::string& name = definition.name;
  if (is_reserved(name)) {
    context_.report(Code::DuplicateDefinition, definition.span,
                    fmt::format("`{}` is a built-in name", name), "choose another name");
    return nullptr;
  }
  definition.outer = find(name);
  if (definition.outer && definition.outer->layer >= definition.layer) {
    context_.diagnostics.add(defined_twice(name, definition.span, definition.outer->span));
    return nullptr;
  }
  Definition& kept = definitions_.emplace_back(std::move(definition));
  nearest_[kept.name] = &kept;
  return &kept;
}

void Variables::define_all(const Layer& layer, std::size_t position) {
  for (const Directive* directive : layer.directives) {
    const bool is_text = directive->is(Keyword::VAR);
    const bool is_image = directive->is(Keyword::IMAGE);
    if (!is_text && !is_image && !directive->is(Keyword::LET)) continue;
    const std::string name(defined_name(*directive));
    if (!is_identifier(name)) {
      context_.refuse(
          *directive, directive->text.span(),
          fmt::format("`{}` starts with a name of letters, digits and _", directive->spec->name));
      continue;
    }
    if (is_text && after_name(*directive).value().starts_with("= ")) {
      context_.report(Code::BadArgument, after_name(*directive).span(0, 1),
                      "this `=` would become part of the text",
                      fmt::format("write `VAR {0} text`, or `LET {0} = \"text\"`", name));
    }
    using enum Definition::Kind;
    define({is_text    ? Text
            : is_image ? Image
                       : Let,
            name, defined_name_span(*directive), directive, position});
  }
}

const Definition* Variables::find(std::string_view name) const {
  const auto found = nearest_.find(name);
  if (found != nearest_.end()) return found->second;
  return outer_ ? outer_->find(name) : nullptr;
}

std::vector<std::string_view> Variables::names() const {
  auto all = outer_ ? outer_->names() : std::vector<std::string_view>{};
  for (const auto& entry : nearest_) all.push_back(entry.first);
  return all;
}

Names::Names(Context& context, const std::vector<const Unit*>& suites)
    : variables_(context, nullptr) {
  if (suites.back()->kind != UnitKind::Standard) {
    for (const Unit* unit : context.covering) add(*unit, unit->given_name().empty());
  }
  for (const Unit* unit : suites) add(*unit, true);
  for (std::size_t i = 0; i < layers_.size(); ++i) variables_.define_all(*layers_[i], i);
}

void Names::add(const Unit& unit, bool with_defaults) {
  if (std::ranges::find(units_, &unit) == units_.end()) {
    for (const Unit* module : unit.uses) add(*module, module->given_name().empty());
    units_.push_back(&unit);
    layers_.push_back(&unit.outside);
  }
  if (with_defaults && std::ranges::find(layers_, &unit.defaults) == layers_.end()) {
    layers_.push_back(&unit.defaults);
  }
}

}  // namespace tspec
