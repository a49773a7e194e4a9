tspec_library(tspec_history
  USES tspec_results
  HIDES tspec_base SQLite::SQLite3)
