tspec_test(history_test
  SOURCES faults_test.cpp history_test.cpp
  USES tspec_history tspec_reports tspec_base SQLite::SQLite3)
