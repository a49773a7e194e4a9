find_program(TSPEC_PYTHON python3 REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME Docs.ExampleSuitesPass
  COMMAND tspec run --no-skips ${PROJECT_SOURCE_DIR}/examples)
add_test(NAME Docs.BlocksAreTrue
  COMMAND ${TSPEC_PYTHON} -B ${here}/check_blocks.py $<TARGET_FILE:tspec> ${PROJECT_SOURCE_DIR})
add_test(NAME Docs.EverythingIsMentioned
  COMMAND ${TSPEC_PYTHON} -B ${here}/check_mentions.py $<TARGET_FILE:tspec> ${PROJECT_SOURCE_DIR})
add_test(NAME Docs.ChecksCatchMistakes
  COMMAND ${TSPEC_PYTHON} -B ${here}/checks_test.py $<TARGET_FILE:tspec>)

# What the user has set to narrow their own runs must not narrow these.
set_tests_properties(Docs.ExampleSuitesPass Docs.BlocksAreTrue Docs.ChecksCatchMistakes PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;SKIP_SCRIPTS=unset:;TSPEC_LOG=unset:")
