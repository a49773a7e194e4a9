tspec_test(regex_test
  SOURCES agreement_test.cpp limits_test.cpp search_test.cpp syntax_test.cpp
  USES tspec_regex)
