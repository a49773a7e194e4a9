tspec_library(tspec_history
  SOURCES database.cpp failure_notes.cpp file.cpp history.cpp report.cpp salvage.cpp
          tables.cpp
  USES tspec_results
  HIDES tspec_base SQLite::SQLite3 nlohmann_json::nlohmann_json)
