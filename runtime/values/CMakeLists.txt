tspec_library(tspec_values
  SOURCES evaluator.cpp facts.cpp json.cpp lists.cpp numbers.cpp paths.cpp show.cpp text.cpp
  USES tspec_plan
  HIDES tspec_process tspec_regex nlohmann_json::nlohmann_json)
