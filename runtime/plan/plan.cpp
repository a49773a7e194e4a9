#include "runtime/plan/plan.hpp"

#include <algorithm>

namespace tspec {

Stage Template::stage() const {
  Stage latest = kConstant;
  for (const Piece& piece : pieces) {
    if (piece.value) latest = std::max(latest, piece.value->stage);
  }
  return latest;
}

Needs Template::needs() const {
  Needs all = 0;
  for (const Piece& piece : pieces) all |= piece.value ? piece.value->needs : 0;
  return all;
}

std::string Template::outline() const {
  std::string text;
  for (const Piece& piece : pieces) {
    text += piece.text;
    if (piece.value) text += piece.value->span.text();
  }
  return text;
}

std::string_view Step::keyword() const {
  if (!span.file) return {};
  const std::string_view text = span.text();
  return text.substr(0, text.find_first_of(" \t\r\n="));
}

void for_each_formula(const Step& step, const std::function<void(const Formula&)>& visit) {
  if (step.formula) visit(*step.formula);
  for (const Template& argument : step.arguments) {
    for (const Piece& piece : argument.pieces) {
      if (piece.value) visit(*piece.value);
    }
  }
  for (const Step* nested : step.nested) for_each_formula(*nested, visit);
}

Needs needs_of(const Step& step) {
  Needs needs = 0;
  for_each_formula(step, [&](const Formula& formula) { needs |= formula.needs; });
  return needs;
}

std::vector<const Procedure*> services_needed_by(std::vector<const Procedure*> procedures) {
  const auto repeats = std::ranges::unique(procedures);
  procedures.erase(repeats.begin(), repeats.end());
  std::vector<const Procedure*> services;
  for (std::size_t i = 0; i < procedures.size(); ++i) {
    for (const Step* step : procedures[i]->steps) {
      if (!step->service || std::ranges::count(services, step->service) > 0) continue;
      services.push_back(step->service);
      procedures.push_back(step->service);
    }
  }
  return services;
}

Needs needs_of_steps(const std::vector<const Step*>& steps) {
  Needs needs = 0;
  for (const Step* step : steps) needs |= needs_of(*step);
  return needs;
}

std::vector<const Step*> all_steps(const Procedure& procedure) {
  std::vector<const Step*> steps;
  for (const Step* step : procedure.steps) {
    steps.push_back(step);
    if (step->example)
      steps.insert(steps.end(), step->example->steps.begin(), step->example->steps.end());
  }
  return steps;
}

}  // namespace tspec
