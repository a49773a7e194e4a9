# Debian's coverage.py is for Debian's Python, which need not be the first on PATH.
add_test(NAME Coverage.AgreesWithEachTool
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/by_hand_test.py $<TARGET_FILE:tspec>)
set_tests_properties(Coverage.AgreesWithEachTool PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;TSPEC_LOG=unset:")
