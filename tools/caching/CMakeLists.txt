tspec_library(tspec_caching
  SOURCES outside_state.cpp file_cache.cpp images.cpp inputs.cpp passes.cpp
  USES tspec_results
  HIDES tspec_process tspec_values)
