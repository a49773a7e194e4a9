tspec_library(tspec_support
  SOURCES descriptor.cpp digest.cpp files.cpp glob.cpp log.cpp state_folder.cpp variables.cpp
  USES tspec_source
  HIDES ${NETTLE_LIBRARY})
