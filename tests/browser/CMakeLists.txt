# Debian's selenium is for Debian's Python, which need not be the first on PATH.
add_test(NAME Browser.HtmlReport
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/report_test.py $<TARGET_FILE:tspec>)
set_tests_properties(Browser.HtmlReport PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;TSPEC_LOG=unset:")
