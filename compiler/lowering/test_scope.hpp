// The names that a test adds to its suite's: its own variables, its parameters, its captures and
// its services. Tests that add none share one scope, and so share the steps of their defaults.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/expressions/scope.hpp"
#include "compiler/lowering/layers.hpp"
#include "compiler/lowering/templates.hpp"

namespace tspec {

class TestScope {
 public:
  TestScope(Context& context, const Names& names, const Layers& layers);
  TestScope(TestScope& property, const Layer& action);

  static bool adds_names(const Layer& test);

  Scope scope;
  TemplateMaker templates;
  std::vector<const Dimension*> dimensions;
  std::vector<const Formula*> exclusions;
  std::vector<Type::Field> subject_parameters;
  std::size_t first_draw = 0;  // an action's variables follow those of its property
  // Each FORALL and STATE, with its formula unless that has an error.
  std::vector<std::pair<const Directive*, const Formula*>> draws;
  bool reads_expect_as_line = false;
  std::map<std::tuple<const Directive*, Op, std::size_t>, const Step*> shared_steps;

 private:
  struct Axis {
    Dimension* dimension;
    Definition* parameter;  // null after an error
  };

  void read_expect_style(const Layers& layers);
  std::vector<Axis> declare_dimensions(const Layers& layers);
  Definition* declare_parameter(std::string name, Span span, std::size_t layer);
  void declare_table(Dimension& dimension, std::size_t layer);
  void declare_services(const Layers& layers);
  void declare_captures(const Layer& layer, Stage stage);
  void check_items(const Axis& axis);
  std::vector<Definition*> declare_draws(const Layer& layer);
  void declare_subject_parameters(const Layer& subject);
  void check_draws(const std::vector<Definition*>& variables);

  Context& context_;
  std::size_t own_layer_;
  std::size_t parameters_ = 0;
};

}  // namespace tspec
