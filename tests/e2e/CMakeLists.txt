# One CTest test for each suite. A suite in which everything was skipped is shown as skipped.
file(GLOB suites CONFIGURE_DEPENDS [a-z]*.tspec)
list(FILTER suites EXCLUDE REGEX "/project\\.tspec$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME EndToEnd.${name} COMMAND tspec run ${suite} --set TSPEC=$<TARGET_FILE:tspec>)
  set_tests_properties(EndToEnd.${name} PROPERTIES
    ENVIRONMENT TEST_FILTER=
    SKIP_REGULAR_EXPRESSION "\n0 passed, 0 failed, [0-9]+ skipped\n$")
endforeach()
# Its experiments tell an idle machine from a busy one.
set_tests_properties(EndToEnd.diagnose PROPERTIES RUN_SERIAL ON)
