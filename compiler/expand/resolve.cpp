#include "compiler/expand/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "runtime/plan/check_options.hpp"
#include "runtime/values/evaluator.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

class Resolver {
 public:
  Resolver(const Test& test, const World& world, const MachineCode& code)
      : evaluator_(world, code, test, outside_, arena_) {}

  // Values of a later stage, and those that fail, stay placeholders.
  std::string resolve(const Template& text, Stage stage, bool is_portable) {
    std::string resolved;
    for (const Piece& piece : text.pieces) {
      resolved += piece.text;
      if (!piece.value) continue;
      std::string value(piece.value->span.text());
      try {
        if (piece.value->stage <= stage)
          value = is_portable ? portable(*piece.value)
                              : evaluator_.render({"", piece.value, piece.insertion});
      } catch (const EvaluationError& error) {
        if (!is_portable) value += fmt::format(" (fails: {})", error.what());
      }
      resolved += value;
    }
    return resolved;
  }

 private:
  // Lists and strings are told apart, but quoting is left out, because it would escape the root.
  std::string portable(const Formula& formula) {
    const auto text_of = [&](Slot value, const Type& type) {
      return without_root(show(evaluator_, value, type), evaluator_.world.root, "{{ROOT}}") + '\0';
    };
    const Slot value = evaluator_.evaluate(formula);
    if (!formula.type->item) return '\0' + text_of(value, *formula.type);
    std::string items(1, '\0');
    for (const Slot item : as_list(value)) {
      items += text_of(item, *formula.type->item);
      arena_.require_room(items.size());
    }
    return items;
  }

  Situation outside_;
  Arena arena_;
  Evaluator evaluator_;
};

bool decides_what_runs(Op op) {
  constexpr std::array kOps = {Op::build,   Op::need,     Op::shell,   Op::clean_env, Op::env,
                               Op::cwd,     Op::after,    Op::program, Op::terminal,  Op::file,
                               Op::setup,   Op::isolate,  Op::before,  Op::input,     Op::run,
                               Op::cleanup, Op::keep_env, Op::bin,     Op::source,    Op::copy};
  return std::ranges::count(kOps, op) > 0;
}

// As it is written, but for its indentation and line ends.
std::string on_one_line(const Formula& formula) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(formula.span.text(), "\n"))
    lines.emplace_back(trim(line));
  return join(lines, " ");
}

}  // namespace

std::string describe_steps(const Test& test, const World& world, const MachineCode& code) {
  Resolver resolver(test, world, code);
  std::string text;
  for (const Step* step : all_steps(*test.procedure)) {
    std::string line = fmt::format("  {:<17}", name_of(step->op));
    for (const Template& argument : step->arguments) {
      line += " " + in_quotes(resolver.resolve(argument, kExpanded, false), 2000);
    }
    if (step->service) line += " " + step->service->name;
    if (phase_of(step->op) == Phase::Check) {
      const CheckOptions options = CheckOptions::of(*step);
      if (options.stream != Stream::Both)
        line += options.stream == Stream::Out ? " stdout" : " stderr";
      if (options.is_exact) line += " exact";
    }
    if (step->op == Op::file) line += fmt::format(" mode={:o}", step->number);
    if (step->formula) {
      line += step->op == Op::skip || step->op == Op::serial ? " if " : " ";
      line += visible_line(on_one_line(*step->formula));
    }
    text.append(trim_end(line)).append("\n");
  }
  return text;
}

std::string hash_of(const Test& test, const World& world, const MachineCode& code) {
  Resolver resolver(test, world, code);
  Digest hash;
  const auto add = [&](std::string_view part) { hash.add(part); };
  const std::string_view suffix =
      std::string_view(test.identity.id)
          .substr(test.identity.suite.size() + 1 + test.identity.name.size());
  add(suffix.substr(0, suffix.rfind(']') + 1));
  for (const Step* step : all_steps(*test.procedure)) {
    if (step->op == Op::draw) add(on_one_line(*step->formula));
    if (!decides_what_runs(step->op)) continue;
    add(name_of(step->op));
    add(step->service ? step->service->name : std::to_string(step->number));
    for (const Template& argument : step->arguments) add(resolver.resolve(argument, kEnding, true));
  }
  return hash.hex().substr(0, 16);
}

}  // namespace tspec
