#include "compiler/expand/resolve.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/expand/expand.hpp"
#include "runtime/plan/operations.hpp"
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

  EvaluationContext outside_;
  Arena arena_;
  Evaluator evaluator_;
};

bool decides_what_runs(const Step* step) {
  return is<BuildStep, NeedStep, ShellStep, CleanEnvStep, KeepEnvStep, EnvStep, BinStep, SourceStep,
            CwdStep, AfterStep, ProgramStep, TerminalStep, CopyStep, FileStep, SetupStep,
            IsolateStep, BeforeStep, InputStep, RunStep, CleanupStep, MockStep, SendTextStep,
            PressKeysStep, SendSignalStep, ResizeStep>(step);
}

// Reports and plans store hashes, so this never changes.
std::string qualifier_of(const Step& step) {
  if (const auto* need = as<NeedStep>(step)) return need->service->name;
  if (const auto* file = as<FileStep>(step)) return std::to_string(file->mode);
  return std::to_string(is<BeforeStep>(&step) ? as<BeforeStep>(step)->background : 0);
}

}  // namespace

std::string describe_steps(const Test& test, const World& world, const MachineCode& code) {
  Resolver resolver(test, world, code);
  std::string text;
  for (const Step* step : all_steps(*test.procedure)) {
    std::string line = fmt::format("  {:<17}", name_of(step->op));
    for (const Template& argument : texts_of(*step))
      line += " " + in_quotes(resolver.resolve(argument, kExpanded, false), 2000);
    for_each_field(*step, [&](Field field) {
      if (const auto* stream = std::get_if<Stream>(&field); stream && *stream != Stream::Both)
        line += *stream == Stream::Out ? " stdout" : " stderr";
      if (const auto* formula = std::get_if<const Formula*>(&field); formula && *formula)
        line += (is<SkipStep, SerialStep>(step) ? " if " : " ") +
                visible_line(on_one_line((*formula)->span.text()));
    });
    if (const auto* need = as<NeedStep>(*step)) line += " " + need->service->name;
    if (const auto* file = as<FileStep>(*step)) line += fmt::format(" mode={:o}", file->mode);
    if (const auto* check = as<ExpectOutputStep>(*step); check && check->is_exact) line += " exact";
    if (const auto* check = as<op::FileCheck>(*step); check && check->is_exact) line += " exact";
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
    if (const auto* draw = as<DrawStep>(*step)) add(on_one_line(draw->generator->span.text()));
    if (const auto* transcript = as<TranscriptStep>(*step)) {
      for (const op::Exchange& exchange : transcript->exchanges) {
        add(exchange.file.value_or("$"));
        add(resolver.resolve(exchange.command, kEnding, true));
      }
    }
    if (!decides_what_runs(step)) continue;
    add(name_of(step->op));
    add(qualifier_of(*step));
    for (const Template& argument : texts_of(*step)) add(resolver.resolve(argument, kEnding, true));
  }
  return hash.hex().substr(0, 16);
}

}  // namespace tspec
