tspec_library(tspec_values
  USES tspec_plan tspec_properties
  HIDES tspec_matching tspec_process tspec_regex nlohmann_json::nlohmann_json)
