tspec_test(compiler_test
  SOURCES checked.cpp checker_test.cpp diagnostics_test.cpp expressions_test.cpp ir_test.cpp
          values_test.cpp
  USES tspec_compiler tspec_process tspec_base)
