tspec_test(policy_test SOURCES policy_test.cpp USES tspec_driver)
