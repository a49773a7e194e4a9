#include "compiler/expand/definition.hpp"

#include <unordered_map>
#include <variant>

#include "base/digest.hpp"
#include "compiler/expand/expand.hpp"
#include "runtime/values/show.hpp"

namespace tspec {
namespace {

// Each procedure, step and routine is described once, and elsewhere by the order of its mention.
class Describer {
 public:
  Describer(const Program& program, const Test& test, const World& world,
            const std::vector<std::string>& local_folders)
      : program_(program),
        local_folders_(local_folders),
        evaluator_(world, no_code_, test, outside_, arena_) {}

  std::string digest() {
    add_text(evaluator_.test.identity.id);
    mention(evaluator_.test.procedure);
    for (std::size_t i = 0; i < mentioned_.size(); ++i)
      std::visit([this](const auto* part) { describe(*part); }, Part(mentioned_[i]));
    return digest_.hex();
  }

 private:
  using Part = std::variant<const Procedure*, const Step*, const Formula*>;

  void add_number(std::int64_t number) { digest_.add(std::to_string(number)); }
  void add_size(const auto& list) { add_number(static_cast<std::int64_t>(list.size())); }
  void add_text(std::string_view text) {
    std::string portable = without_root(text, evaluator_.world.root, {"\0", 1});
    for (const std::string& folder : local_folders_)
      portable = without_root(portable, folder, {"\0", 1});
    digest_.add(portable);
  }

  void mention(const auto* part) {
    if (!part) return add_number(-1);
    const auto [entry, is_new] = order_.try_emplace(part, mentioned_.size());
    if (is_new) mentioned_.emplace_back(part);
    add_number(entry->second);
  }

  void describe(const Procedure& procedure) {
    add_text(procedure.folder);
    add_size(procedure.steps);
    for (const Step* step : procedure.steps) mention(step);
  }

  void describe(const Step& step) {
    add_text(name_of(step.op));
    for_each_field(
        step, [&](Field field) { std::visit([this](auto value) { add_field(value); }, field); });
  }

  void add_field(std::int64_t number) { add_number(number); }
  void add_field(Stream stream) { add_number(static_cast<int>(stream)); }
  void add_field(std::string_view text) { add_text(text); }
  void add_field(const auto* part) { mention(part); }
  void add_field(const Template* text) {
    add_size(text->pieces);
    for (const Piece& piece : text->pieces) {
      add_text(piece.text);
      add_number(static_cast<int>(piece.insertion));
      mention(piece.value);
    }
  }

  void describe(const Formula& formula) {
    const Routine& routine = program_.routines[formula.id];
    describe(routine.body, routine, {});
  }

  void describe(const Node& node, const Routine& routine, const Node* parent) {
    add_number(static_cast<int>(node.kind));
    add_text(node.type->name);
    add_size(node.children);
    if (node.is_address) return add_address(routine.constants[node.number], node, *parent);
    if (node.is_constant()) return add_value(routine.constants[node.number], *node.type);
    if (node.kind != Node::Kind::Call) add_number(node.number);
    if (calls(node, Builtin::parameter)) {
      const Slot index = routine.constants[node.children[0].number];
      add_value(evaluator_.test.parameters.at(index), *node.type);
    }
    for (const Node& child : node.children) describe(child, routine, &node);
  }

  static bool calls(const Node& node, Builtin builtin) {
    return node.kind == Node::Kind::Builtin && node.number == static_cast<Slot>(builtin);
  }

  void add_address(Slot address, const Node& node, const Node& parent) {
    const bool is_first = &node == parent.children.data();
    if (is_first && (parent.kind == Node::Kind::Call || calls(parent, Builtin::value))) {
      mention(&pointee<Formula>(address));
    } else if (is_first && calls(parent, Builtin::call_subject)) {
      mention(&pointee<Step>(address));
    } else {
      add_text(pointee<Type>(address).name);
    }
  }

  void add_value(Slot value, const Type& type) {
    if (type.is_integral() || type.is(Type::Kind::Float)) return add_number(value);
    if (type.is(Type::Kind::String)) return add_text(as_string(value));
    evaluator_.restart_limits();
    add_text(show_quoted(evaluator_, value, type));
  }

  const Program& program_;
  const std::vector<std::string>& local_folders_;
  MachineCode no_code_;
  EvaluationContext outside_;
  Arena arena_;
  Evaluator evaluator_;
  Digest digest_;
  std::vector<Part> mentioned_;
  std::unordered_map<const void*, std::int64_t> order_;
};

}  // namespace

std::string definition_of(const Program& program, const Test& test, const World& world,
                          const std::vector<std::string>& local_folders) {
  return Describer(program, test, world, local_folders).digest();
}

}  // namespace tspec
