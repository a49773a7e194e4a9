tspec_library(tspec_merging
  SOURCES comparison.cpp inventory.cpp merge.cpp read_report.cpp
  USES tspec_results
  HIDES tspec_base nlohmann_json::nlohmann_json pugixml::pugixml)
