tspec_library(tspec_scheduling
  SOURCES claims.cpp dispatcher.cpp interrupts.cpp pool.cpp queue.cpp services.cpp
  USES tspec_attempt tspec_policy)
