tspec_library(tspec_policy
  SOURCES novelty.cpp traits.cpp treatment.cpp
  USES tspec_results tspec_values)
