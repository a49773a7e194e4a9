tspec_library(tspec_merging
  USES tspec_results
  HIDES tspec_reports pugixml::pugixml)
