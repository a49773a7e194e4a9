tspec_library(tspec_selection
  SOURCES affected.cpp discovery.cpp filter.cpp git_changes.cpp pattern_index.cpp
  USES tspec_plan
  HIDES tspec_process)
