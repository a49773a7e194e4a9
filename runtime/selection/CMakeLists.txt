tspec_library(tspec_selection SOURCES discovery.cpp filter.cpp USES tspec_plan HIDES tspec_process)
