tspec_library(tspec_allocation
  USES tspec_plan
  HIDES tspec_reports nlohmann_json::nlohmann_json pugixml::pugixml)
