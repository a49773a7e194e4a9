// Turns a block and its defaults into the steps of a procedure.
#pragma once

#include <vector>

#include "compiler/lowering/subjects.hpp"
#include "compiler/lowering/test_scope.hpp"

namespace tspec {

class Lowering {
 public:
  Lowering(TestScope& test_scope, const Layers& layers, Procedure& procedure);

  void lower_test();
  void lower_service();
  void lower_subject(Subject& subject);

 private:
  // Creates and fills one step per directive, type and `variant`; later calls return the same.
  template <typename Typed>
  const Typed* make(const Directive* directive, const auto& fill, std::size_t variant = 0) {
    const Step*& shared = test_scope_.shared_steps[{directive, Typed::kOp, variant}];
    if (!shared) {
      auto step = std::make_unique<Typed>();
      Typed& made = *step;
      made.op = Typed::kOp;
      if (directive) made.span = directive->span;
      shared = context_.program.steps.emplace_back(std::move(step)).get();
      fill(made);
    }
    return as<Typed>(*shared);
  }

  template <typename Typed>
  void emit(const Directive* directive, const auto& fill, std::size_t variant = 0) {
    procedure_.steps.push_back(make<Typed>(directive, fill, variant));
  }

  template <typename Typed>
  void emit(const Directive* directive = nullptr) {
    emit<Typed>(directive, [](Typed&) {});
  }

  template <typename Typed>
  void emit_command(const Directive& directive) {
    emit<Typed>(&directive, [&](Typed& step) { step.command = templates_.command(directive); });
  }

  // For a step with one field. Does nothing without a directive.
  template <typename Typed>
  void emit_text(const Directive* directive, TextForm form) {
    if (!directive) return;
    emit<Typed>(directive,
                [&](typename Typed::Fields& step) { step = {templates_.plain(*directive, form)}; });
  }

  // lowering.cpp
  void conflict(const Directive& one, const Directive& other, std::string fix);

  // lower_preconditions.cpp
  void lower_scheduling();
  void lower_host_skips();
  void fill_skip(op::Skip& step, const Directive& directive);
  Template text_option(const Expr& value);
  void lower_arch(const Directive& directive);
  void lower_requirements(std::span<const Layer* const> layers);
  void lower_features(const Directive& directive);
  void lower_builds();
  void lower_needs();

  // lower_caching.cpp
  void lower_images();
  void lower_reuse();

  // lower_settings.cpp
  void lower_settings();
  void lower_test_settings();
  const Step* shell_step(const Directive& directive);
  const Step* env_step(const Directive& directive);
  std::vector<Template> words_of(const Directive& directive);
  std::vector<op::Assignment> assignments_of(const Directive& directive);
  std::vector<std::string> kept_variables_of(const Directive& directive);
  std::vector<Template> paths_of(const Directive& directive, std::size_t most);
  void refuse_variable(const Directive& directive);

  // lower_fixtures.cpp
  void lower_fixtures();
  void fill_copy(op::Copy& step, const Directive& directive);
  void fill_fixture(op::File& step, const Directive& directive);
  void lower_mocks();
  void fill_mock(op::Mock& step, const Directive& directive);

  // lower_transcripts.cpp
  bool has_transcript() const { return command_ && command_->is(Keyword::TRANSCRIPT); }
  void lower_document();
  void lower_transcript();
  void refuse_beside_transcript();
  op::Exchange lower_exchange(const ExchangeSyntax& written, Stream usual);

  // lower_commands.cpp
  const Directive* find_command();
  const Directive* interpreter() const;
  void lower_program();
  void lower_backgrounds();
  void start_background(const Directive& command, const Directives& conditions, std::size_t index);
  void await_background(const Directive& command, const Directives& conditions, std::size_t index);
  void lower_step(const Directive& command, const Layers& step);
  void lower_body();
  void lower_ending();

  // lower_dialogues.cpp
  void check_final_checks(const Directive& command, const Layers& own, const Step* last_step);
  // Gives the steps that go between the command's start and its end.
  std::vector<const Step*> lower_dialogue(const Directive& command, const Layers& own);
  const Step* dialogue_step(const Directive& directive, const Layers& own);
  void fill_keys(op::Words& step, const Directive& directive);
  void fill_screen(op::ScreenCheck& step, const Directive& directive, const Layers& own);
  void require_terminal(const Step& step);

  // lower_checks.cpp
  Directives scrubs_of(const Layers& step) const;
  void lower_checks(const Layers& step);
  void lower_exit_check(const Layers& step, Steps other_checks);
  const Step* check_step(const Directive& directive, Stream stream = Stream::Both);
  const Step* scrub_step(const Directive& directive);
  void fill_tree(op::TreeCheck& step, const Directive& directive);
  void lower_objectives();

  // lower_reliability.cpp
  void lower_reliability();
  const Directive* find_exclusion(Keyword keyword, std::string_view tag);
  void fill_flaky(op::Flaky& step, const Directive& directive);
  std::optional<std::int64_t> read_until(const Expr& value);
  void lower_lifecycle();

  // lower_properties.cpp
  bool is_property() const;
  void lower_property_settings();
  void lower_draws(const Layer& block);
  void lower_assertions(const Layer& block);
  void split_off_example();

  // lower_actions.cpp
  bool is_stateful() const;
  void refuse_state_without_actions();
  void refuse_beside_actions();
  void lower_actions();
  op::Action lower_action(const Layer& action, Steps invariants);
  void lower_steps_of_action(const Layer& action);
  void fill_next(op::NextState& step, const Directives& changes);

  // earlier_values.cpp
  // For an action, gives the steps that its property must take before any action.
  std::vector<const Step*> guard_lets(const Layer& block);

  // subject_calls.cpp
  void order_subject_calls(const Layer& block);
  std::vector<const Step*> called_subjects() const;
  std::vector<const Step*> needs_of_subjects() const;

  // lower_subjects.cpp
  void fill_native(op::NativeSubject& step, const Directive& directive, Subject& subject);

  // validate.cpp
  void validate();
  void refuse_for_foreign_shell(const Step& step, const Step& shell);
  void refuse_lost_effect(const Step& step, const Template& command);
  void validate_needs(const Step& step, const Formula& formula);

  TestScope& test_scope_;
  Scope& scope_;
  Context& context_;
  TemplateMaker& templates_;
  const Layers& layers_;
  Procedure& procedure_;
  const Directive* command_ = nullptr;   // the RUN, PROG or TRANSCRIPT
  const Procedure* property_ = nullptr;  // if this is one of its actions
};

// Lowers a SERVICE block, once. Null after an error, which is reported at `needed_at`.
const Procedure* lower_service(Context& context, const Unit& unit, const Layer& block,
                               Span needed_at);

Procedure& new_procedure(Context& context, const Unit& unit, const Layer& block);

}  // namespace tspec
