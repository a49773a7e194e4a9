tspec_test(grammar_test SOURCES arguments_test.cpp lines_test.cpp USES tspec_grammar)
