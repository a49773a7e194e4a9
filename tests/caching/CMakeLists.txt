find_program(TSPEC_PYTHON python3 REQUIRED)
add_test(NAME Cache.AgreesWithRunningAll
  COMMAND ${TSPEC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/random_edits.py $<TARGET_FILE:tspec>)
set_tests_properties(Cache.AgreesWithRunningAll PROPERTIES TIMEOUT 1800
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;TSPEC_LOG=unset:")
