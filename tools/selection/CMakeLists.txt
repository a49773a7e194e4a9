tspec_library(tspec_selection USES tspec_plan HIDES tspec_process)
