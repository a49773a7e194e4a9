tspec_library(tspec_properties
  SOURCES choices.cpp primitives.cpp search.cpp shrinker.cpp store.cpp
  USES tspec_plan tspec_results
  HIDES tspec_base nlohmann_json::nlohmann_json)
