// Turns a block and its defaults into the steps of a procedure.
#pragma once

#include <functional>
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
  using Fill = std::function<void(Step&)>;

  // lowering.cpp. A step is made once for each directive, operation and number.
  const Step* make(Op op, const Directive* directive, std::int64_t number, const Fill& fill);
  void emit(Op op, const Directive* directive = nullptr, std::int64_t number = 0,
            const Fill& fill = {});
  void emit_command(Op op, const Directive& directive, std::int64_t number = 0);
  void emit_text(Op op, const Directive* directive, TextForm form, std::int64_t number = 0);
  void conflict(const Directive& one, const Directive& other, std::string fix);

  // lower_admission.cpp
  void lower_scheduling();
  void lower_host_skips();
  void lower_skip(const Directive& directive);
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
  void fill_assignments(Step& step, const Directive& directive);
  void lower_kept_variables(Op op, const Directive& directive);
  void fill_paths(Step& step, const Directive& directive, std::size_t most);
  void refuse_variable(const Directive& directive);

  // lower_fixtures.cpp
  void lower_fixtures();
  void fill_copy(Step& step, const Directive& directive);
  void fill_fixture(Step& step, const Directive& directive);

  // lower_commands.cpp
  const Directive* find_command();
  const Directive* interpreter() const;
  void lower_program();
  void lower_backgrounds();
  void start_background(const Directive& command, const Directives& conditions, std::int64_t index);
  void await_background(const Directive& command, const Directives& conditions, std::int64_t index);
  void lower_step(const Directive& command, const Layers& step);
  void lower_body();
  void lower_ending();

  // lower_checks.cpp
  void lower_checks(const Layers& step);
  void lower_exit_check(const Layers& step, std::span<const Step* const> other_checks);
  const Step* check_step(const Directive& directive);
  void lower_objectives();

  // lower_reliability.cpp
  void lower_reliability();
  const Directive* find_exclusion(Keyword keyword, std::string_view tag);
  void fill_flaky(Step& step, const Directive& directive);
  std::int64_t read_until(const Expr& value);
  void lower_lifecycle();

  // lower_properties.cpp
  bool is_property() const;
  void lower_property_settings();
  void lower_draws();
  void lower_assertions();
  void split_off_example();

  // lower_subjects.cpp
  void fill_native(Step& step, const Directive& directive, Subject& subject);

  // validate.cpp
  void validate();
  void refuse_lost_effect(const Step& step);
  void validate_needs(const Step& step, const Formula& formula);

  TestScope& test_scope_;
  Scope& scope_;
  Context& context_;
  TemplateMaker& templates_;
  const Layers& layers_;
  Procedure& procedure_;
  const Directive* command_ = nullptr;  // the RUN or PROG
};

// Checks a SERVICE block, once. Null after an error that `needed_at` is blamed for.
const Procedure* lower_service(Context& context, const Unit& unit, const Layer& block,
                               Span needed_at);

Procedure& new_procedure(Context& context, const Unit& unit, const Layer& block);

}  // namespace tspec
