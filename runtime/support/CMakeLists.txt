tspec_library(tspec_support SOURCES descriptor.cpp files.cpp glob.cpp log.cpp USES tspec_source)
