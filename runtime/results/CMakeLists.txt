tspec_library(tspec_results SOURCES result.cpp USES tspec_base)
