tspec_test(matching_test
  SOURCES edit_script_test.cpp json_check_test.cpp line_checks_test.cpp regex_checks_test.cpp
          placement_test.cpp whole_check_test.cpp
  USES tspec_matching)
