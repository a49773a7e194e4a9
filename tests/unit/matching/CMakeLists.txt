tspec_test(matching_test
  SOURCES json_check_test.cpp line_checks_test.cpp regex_checks_test.cpp whole_check_test.cpp
  USES tspec_matching)
