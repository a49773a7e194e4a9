tspec_library(tspec_base
  SOURCES codes.cpp descriptor.cpp diagnostics.cpp digest.cpp encoding.cpp files.cpp frame.cpp
          glob.cpp log.cpp secret_variables.cpp secrets.cpp source.cpp state_folder.cpp strings.cpp
          suggest.cpp time.cpp variables.cpp visible.cpp
  USES fmt::fmt
  HIDES ${NETTLE_LIBRARY})
