# From files to checked procedures. It needs no LLVM, so editors can use it alone.
tspec_library(tspec_checker
  SOURCES check.cpp context.cpp
          expressions/check_calls.cpp expressions/check_collections.cpp
          expressions/check_expression.cpp expressions/check_generators.cpp
          expressions/check_literals.cpp expressions/check_names.cpp expressions/check_operators.cpp
          expressions/library.cpp expressions/names.cpp expressions/regex_places.cpp
          expressions/resolve_types.cpp expressions/scope.cpp expressions/typed.cpp
          expressions/types.cpp
          load/loader.cpp load/suite_index.cpp load/unit.cpp
          lowering/check_arguments.cpp lowering/check_streams.cpp
          lowering/negative_checks.cpp lowering/shell_commands.cpp
          lowering/allocation.cpp lowering/flaky_suites.cpp lowering/layers.cpp
          lowering/lower_admission.cpp lowering/lower_caching.cpp lowering/lower_checks.cpp
          lowering/lower_commands.cpp lowering/lower_properties.cpp lowering/lower_reliability.cpp
          lowering/lower_fixtures.cpp lowering/lower_settings.cpp lowering/lower_subjects.cpp lowering/lowering.cpp
          lowering/mutation.cpp lowering/options.cpp lowering/ownership.cpp lowering/policy.cpp
          lowering/profiles.cpp lowering/shell_places.cpp lowering/tables.cpp lowering/templates.cpp
          lowering/test_scope.cpp lowering/validate.cpp
  USES tspec_grammar tspec_plan tspec_regex tspec_stdlib)

tspec_library(tspec_compiler
  SOURCES codegen/emit_procedures.cpp codegen/emit_routines.cpp codegen/jit.cpp codegen/optimise.cpp
          codegen/shapes.cpp
          expand/definition.cpp expand/dependencies.cpp expand/expand.cpp expand/resolve.cpp
          expand/used_files.cpp
  USES tspec_checker tspec_values
  HIDES tspec_base llvm_orc)
