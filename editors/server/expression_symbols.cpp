// The names that an expression or a placeholder can use, with their types.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/strings.hpp"
#include "compiler/expressions/library.hpp"
#include "editors/server/analysis.hpp"
#include "editors/server/expression_site.hpp"
#include "editors/server/symbols.hpp"

namespace tspec::lsp {
namespace {

using Kind = Symbol::Kind;

std::set<std::string_view> distinct(const std::vector<std::string_view>& names) {
  return {names.begin(), names.end()};
}

std::string stem_of(const Unit& unit) { return std::filesystem::path(unit.source->name()).stem(); }

class Collector {
 public:
  Collector(Site& site, std::size_t begin, std::size_t end)
      : expression(site, begin, end), site_(site), library_(*site.context.library) {}

  ExpressionSite expression;
  Symbols found;

  void values() {
    for (const auto& local : std::views::reverse(expression.locals))
      add_value(local.name, Kind::Variable, local.type, local.span);
    const Variables& variables = site_.scope().variables;
    for (const std::string_view name : distinct(variables.names())) variable(*variables.find(name));
    for (const FactSpec& fact : all_facts())
      add_value(fact.name, Kind::Variable, library_.type_of(fact), {}).help =
          help_on_value(fact.name);
  }

  void fields(const Type* record) {
    const Unit* unit = site_.names().owner(&Unit::types, record->name);
    for (const Type::Field& field : record->fields) {
      Span definition;
      if (unit) {
        const Span body = after_name(*unit->types.at(record->name)).span();
        definition = first_word(body, field.name).value_or(body);
      }
      add_value(field.name, Kind::Field, field.type, definition);
    }
  }

  // With a `module`, only that file's.
  void functions(const Unit* module = nullptr) {
    for (const std::string_view name : distinct(library_.function_names(site_.names()))) {
      for (const auto& group : library_.overloads(name, site_.names())) {
        const Unit* unit = group[0].unit;
        if ((module && unit != module) || (name.starts_with('_') && unit != site_.unit)) continue;
        for (const Function& function : group) overload(name, function);
      }
    }
  }

  // What is called like a function, but is none.
  void other_callees() {
    for (const std::string name : {"list", "one_of"})
      found.push_back({name, Kind::Function, "generator", "", help_on_function(name)});
    for (const std::string_view name : distinct(site_.names().keys(&Unit::subjects))) {
      const Directive& head = *site_.names().owner(&Unit::subjects, name)->subjects.at(name).head;
      found.push_back(
          {std::string(name), Kind::Function, "subject", with_comment(head), "", head.text.span()});
    }
    named_types();
  }

  void modules() {
    for (const Unit* unit : site_.names().units()) {
      if (unit == site_.unit || unit->functions.empty() || unit->kind == UnitKind::Project)
        continue;
      found.push_back({stem_of(*unit), Kind::Module, "module", unit->source->name(), "",
                       Span{unit->source.get()}});
    }
  }

  void types() {
    named_types();
    for (const Type* type :
         {kBool, kInt, kFloat, kString, kDuration, kSize, kDate, kVersion, kJson})
      found.push_back({type->name, Kind::Class, "type", type->name, help_on_value(type->name)});
    found.push_back({"list", Kind::Class, "type", "list[T]"});
  }

  void members() {
    const Expr& receiver = *expression.receiver;
    const Type* type = expression.type_of(receiver);
    const auto& units = site_.names().units();
    const auto module = std::ranges::find_if(units, [&](const Unit* unit) {
      return type == kInvalid && receiver.is(Expr::Kind::Name) && stem_of(*unit) == receiver.text;
    });
    fields(type);
    functions(module == units.end() ? nullptr : *module);
  }

  void parameters() {
    const std::string& callee = expression.callee;
    const std::size_t first = found.size();
    if (const Type* record = library_.find_type(callee, site_.names())) fields(record);
    for (const auto& group : library_.overloads(callee, site_.names())) {
      for (const Function& function : group) {
        if (!function.syntax) continue;
        for (const Expr& parameter : function.parameters()) {
          const Type* type = library_.resolve(parameter.children[0], function, {});
          add_value(parameter.text, Kind::Property, type,
                    function.builtin ? Span{} : parameter.span);
        }
      }
    }
    for (Symbol& symbol : std::span(found).subspan(first)) symbol.suffix = ":";
  }

  void keywords() {
    std::string words = "and or not in matches if else for true false null";
    if (site_.directive->is(Keyword::GEN)) words += " draw let assume when";
    for (const std::string_view word : split(words, " "))
      found.push_back({std::string(word), Kind::Keyword});
  }

 private:
  Symbol& add_value(std::string_view name, Kind kind, const Type* type, Span definition) {
    const std::string detail = type == kInvalid ? "" : type->name;
    const std::string code =
        detail.empty() ? std::string(name) : fmt::format("{}: {}", name, detail);
    found.push_back({std::string(name), kind, detail, code, "", definition, type});
    return found.back();
  }

  void variable(const Definition& definition) {
    const Type* type = expression.type_of({Expr::Kind::Name, definition.span, definition.name});
    // Those of a service or a capture span the whole text that names it.
    Span span = first_word(definition.span, definition.name).value_or(definition.span);
    const Unit* unit = site_.names().owner(&Unit::services, definition.name);
    if (unit && definition.kind == Definition::Kind::Service)
      span = unit->services.at(definition.name).head->text.span();
    Symbol& symbol = add_value(definition.name, Kind::Variable, type, span);
    if (definition.directive) symbol.code += "\n" + with_comment(*definition.directive);
  }

  void overload(std::string_view name, const Function& function) {
    Symbol symbol{std::string(name), Kind::Function};
    const bool is_standard =
        function.unit->kind == UnitKind::Standard && stem_of(*function.unit) == "prelude";
    if (!function.syntax) {
      symbol.definition = defined_name_span(*function.unit->functions.find(name)->second);
    } else if (!function.builtin) {
      symbol.definition = first_word(function.syntax->span, name).value_or(function.syntax->span);
    }
    symbol.detail = function.syntax ? on_one_line(function.signature()) : symbol.name;
    // The comments of the prelude are headings.
    symbol.code = (is_standard ? "" : comment_above(symbol.definition)) + symbol.detail;
    if (is_standard) symbol.help = help_on_function(name);
    found.push_back(std::move(symbol));
  }

  void named_types() {
    for (const std::string_view name : distinct(site_.names().keys(&Unit::types))) {
      const Directive& type = *site_.names().owner(&Unit::types, name)->types.at(name);
      found.push_back({std::string(name), Kind::Class, "type", with_comment(type), "",
                       defined_name_span(type)});
    }
  }

  Site& site_;
  Library& library_;
};

}  // namespace

Symbols placeholder_symbols(Site& site, std::string_view path, std::size_t begin, std::size_t end) {
  Collector collector(site, begin, end);
  collector.values();
  const auto names = split(path, ".");
  for (const std::string_view name : std::span(names).first(names.size() - 1)) {
    const Symbols outer = std::exchange(collector.found, {});
    const auto record = std::ranges::find(outer, name, &Symbol::name);
    if (record != outer.end()) collector.fields(record->type);
  }
  return std::move(collector.found);
}

Symbols expression_symbols(Site& site, std::size_t begin, std::size_t end) {
  using enum ExpressionSite::Role;
  if (unclosed(site.text().substr(0, begin)).is_in_string) return {};
  Collector collector(site, begin, end);
  switch (collector.expression.role) {
    case Option: return argument_symbols(site, begin, end);
    case Label: return {};
    case Member: collector.members(); break;
    case Type: collector.types(); break;
    case Argument: collector.parameters(); break;
    case Value:
      collector.values();
      collector.parameters();
      collector.functions();
      collector.other_callees();
      collector.modules();
      collector.keywords();
  }
  // A definition starts with a name that is new.
  if (begin == 0 && form_of(*site.directive) >= Form::Binding) {
    for (Symbol& symbol : collector.found) symbol.is_offered = false;
  }
  return std::move(collector.found);
}

}  // namespace tspec::lsp
