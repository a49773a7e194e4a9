tspec_library(tspec_results USES tspec_base)
