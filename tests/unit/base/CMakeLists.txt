tspec_test(base_test SOURCES cpu_quota_test.cpp time_test.cpp USES tspec_base)
