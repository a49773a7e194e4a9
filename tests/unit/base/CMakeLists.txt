tspec_test(base_test SOURCES time_test.cpp USES tspec_base)
