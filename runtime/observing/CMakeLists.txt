# Turns the system calls of an attempt into its footprint.
tspec_library(tspec_observing USES tspec_results)
