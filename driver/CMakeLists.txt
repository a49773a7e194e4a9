tspec_library(tspec_driver
  USES tspec_allocation tspec_caching tspec_compiler tspec_diagnosis tspec_history tspec_merging
       tspec_coverage tspec_mutation tspec_observing tspec_queue
       tspec_slurm tspec_reports tspec_scheduling tspec_selection)
target_compile_definitions(tspec_driver PRIVATE TSPEC_VERSION="${PROJECT_VERSION}")
