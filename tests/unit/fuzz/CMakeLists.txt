# The fuzz targets without libFuzzer, to replay what they have found.
set(targets check.cpp compile.cpp directive_mutator.cpp expression_maker.cpp format.cpp mutants.cpp
            quoting.cpp read_for_allocation.cpp read_for_merging.cpp readers.cpp regexes.cpp
            pages.cpp patterns.cpp sandbox.cpp screens.cpp shell_reader.cpp strict.cpp)
list(TRANSFORM targets PREPEND ${PROJECT_SOURCE_DIR}/fuzz/)
tspec_test(fuzz_test
  SOURCES fuzz_test.cpp ${targets}
  USES tspec_allocation tspec_compiler tspec_history tspec_merging tspec_mutation tspec_reports
       tspec_shell tspec_matching tspec_terminal tspec_base)
set_target_properties(fuzz_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
