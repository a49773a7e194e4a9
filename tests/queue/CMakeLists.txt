find_program(TSPEC_PYTHON python3 REQUIRED)
add_test(NAME Queue.SurvivesFaults
  COMMAND ${TSPEC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/random_faults.py $<TARGET_FILE:tspec> 24)
set_tests_properties(Queue.SurvivesFaults PROPERTIES ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:")
