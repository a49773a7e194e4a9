tspec_library(tspec_caching USES tspec_scheduling HIDES tspec_observing cereal::cereal)
