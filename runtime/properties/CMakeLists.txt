tspec_library(tspec_properties
  USES tspec_plan tspec_results
  HIDES tspec_base nlohmann_json::nlohmann_json)
