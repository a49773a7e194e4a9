// Symbol tables: the names that a suite, its project and its modules define. The nearest wins.
#pragma once

#include <deque>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/context.hpp"

namespace tspec {

struct Definition {
  // Passed is a parameter of a subject.
  enum class Kind { Text, Setting, Let, Parameter, Drawn, Passed, Capture, Service, Image };

  Kind kind;
  std::string name;
  Span span;
  const Directive* directive = nullptr;  // of a Text, a Let, an Image or a Drawn
  std::size_t layer = 0;                 // greater is nearer
  const Definition* outer = nullptr;     // the definition that it shadows
  const Type* type = nullptr;            // of a Parameter, Drawn or Passed, once that is known
  std::size_t index = 0;                 // of those three
  Stage stage = kConstant;
};

// Variables by name, chained to an outer table.
class Variables {
 public:
  Variables(Context& context, const Variables* outer) : context_(context), outer_(outer) {}

  // Returns null, after an error, if the name is taken in its layer or a nearer one.
  Definition* define(Definition definition);
  // The layer's VARs, LETs and IMAGEs.
  void define_all(const Layer& layer, std::size_t position);

  const Definition* find(std::string_view name) const;
  std::vector<std::string_view> names() const;
  const std::deque<Definition>& own() const { return definitions_; }

 private:
  Context& context_;
  const Variables* outer_;
  std::deque<Definition> definitions_;
  std::map<std::string_view, const Definition*> nearest_;
};

class Names {
 public:
  // `suites` lists the base suites (EXTENDS) first, and the suite itself last.
  Names(Context& context, const std::vector<const Unit*>& suites);

  // Both farthest first.
  const std::vector<const Unit*>& units() const { return units_; }
  const std::vector<const Layer*>& layers() const { return layers_; }
  const Variables& variables() const { return variables_; }

  // The nearest unit whose `table` has `name`, or null.
  template <typename Table>
  const Unit* owner(Table Unit::* table, std::string_view name) const {
    for (const Unit* unit : std::views::reverse(units_)) {
      if ((unit->*table).contains(name)) return unit;
    }
    return nullptr;
  }

  template <typename Table>
  std::vector<std::string_view> keys(Table Unit::* table) const {
    std::vector<std::string_view> all;
    for (const Unit* unit : units_) {
      for (const auto& entry : unit->*table) all.push_back(entry.first);
    }
    return all;
  }

 private:
  void add(const Unit& unit, bool with_defaults);

  std::vector<const Unit*> units_;
  std::vector<const Layer*> layers_;
  Variables variables_;
};

}  // namespace tspec
