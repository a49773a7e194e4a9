tspec_library(tspec_slurm
  SOURCES job_array.cpp
  HIDES tspec_process)
