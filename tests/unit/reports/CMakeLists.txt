tspec_test(reports_test
  SOURCES console_test.cpp failure_test.cpp github_test.cpp html_test.cpp json_test.cpp
          junit_test.cpp progress_test.cpp sample_run.cpp summary_test.cpp tap_test.cpp tool.cpp
  USES tspec_reports nlohmann_json::nlohmann_json pugixml::pugixml)
