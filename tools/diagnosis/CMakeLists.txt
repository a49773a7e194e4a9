# Finds out by experiment what makes a test fail.
tspec_library(tspec_diagnosis USES tspec_plan tspec_results)
