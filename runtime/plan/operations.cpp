#include "runtime/plan/operations.hpp"

#include <boost/pfr/core.hpp>

#include "base/ranges.hpp"

namespace tspec {
namespace {

// Goes by the structs themselves, so that no field can be forgotten.
template <typename Value>
void visit_fields(const Value& value, const std::function<void(Field)>& visit) {
  if constexpr (std::is_same_v<Value, Template>) {
    visit(&value);
  } else if constexpr (std::is_integral_v<Value> ||
                       (std::is_enum_v<Value> && !std::is_same_v<Value, Stream>)) {
    visit(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<Value, Span> || std::is_same_v<Value, op::Written> ||
                       std::is_same_v<Value, op::Source>) {
    return;
  } else if constexpr (std::is_convertible_v<Value, Field>) {
    visit(value);
  } else if constexpr (std::ranges::range<Value>) {
    visit(std::ssize(value));
    for (const auto& item : value) visit_fields(item, visit);
  } else if constexpr (requires { value.has_value(); }) {
    visit(std::int64_t{value.has_value()});
    if (value) visit_fields(*value, visit);
  } else if constexpr (!std::is_empty_v<Value>) {
    boost::pfr::for_each_field(value, [&](const auto& field) { visit_fields(field, visit); });
  }
}

}  // namespace

void for_each_field(const Step& step, const std::function<void(Field)>& visit) {
  switch (step.op) {  // NOLINTBEGIN(bugprone-branch-clone)
#define SETTING(name, Type, Fields, ...) \
  case Op::name: return visit_fields<op::Fields>(*as<Type>(step), visit);
#define OPERATION SETTING
#include "runtime/plan/operations.def"
  }  // NOLINTEND(bugprone-branch-clone)
}

const Template* command_of(const Step& step) {
  if (const auto* own = as<op::Command>(step)) return &own->command;
  const auto* background = as<op::BackgroundCommand>(step);
  return background ? &background->command : nullptr;
}

std::vector<Template> texts_of(const Step& step) {
  std::vector<Template> texts;
  for_each_field(step, [&](Field field) {
    if (const auto* text = std::get_if<const Template*>(&field)) texts.push_back(**text);
    if (const auto* name = std::get_if<std::string_view>(&field))
      texts.push_back({{{std::string(*name)}}});
  });
  return texts;
}

void for_each_formula(const Step& step, const std::function<void(const Formula&)>& visit) {
  for_each_field(step, [&](Field field) {
    if (const auto* text = std::get_if<const Template*>(&field)) {
      for (const Piece& piece : (*text)->pieces) {
        if (piece.value) visit(*piece.value);
      }
    }
    if (const auto* formula = std::get_if<const Formula*>(&field); formula && *formula)
      visit(**formula);
    if (const auto* setting = std::get_if<const Step*>(&field)) for_each_formula(**setting, visit);
  });
}

Needs needs_of(const Step& step) {
  Needs needs = 0;
  for_each_formula(step, [&](const Formula& formula) { needs |= formula.needs; });
  return needs;
}

Needs needs_of_steps(Steps steps) {
  Needs needs = 0;
  for (const Step* step : steps) needs |= needs_of(*step);
  return needs;
}

std::vector<const Procedure*> inner_procedures(const Step& step) {
  if (const auto* search = as<SearchStep>(step)) return {search->example};
  const auto* act = as<ActStep>(step);
  return act ? mapped(act->actions, &op::Action::procedure) : std::vector<const Procedure*>();
}

std::vector<const Step*> all_steps(const Procedure& procedure) {
  std::vector<const Step*> steps;
  for (const Step* step : procedure.steps) {
    steps.push_back(step);
    for (const Procedure* inner : inner_procedures(*step))
      std::ranges::copy(all_steps(*inner), std::back_inserter(steps));
  }
  return steps;
}

std::vector<const Procedure*> services_needed_by(std::vector<const Procedure*> procedures) {
  const auto repeats = std::ranges::unique(procedures);
  procedures.erase(repeats.begin(), repeats.end());
  std::vector<const Procedure*> services;
  for (std::size_t i = 0; i < procedures.size(); ++i) {
    for (const NeedStep* need : find_steps<NeedStep>(procedures[i]->steps)) {
      if (!need->service || std::ranges::count(services, need->service) > 0) continue;
      services.push_back(need->service);
      procedures.push_back(need->service);
    }
  }
  return services;
}

}  // namespace tspec
