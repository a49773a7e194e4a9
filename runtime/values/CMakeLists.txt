tspec_library(tspec_values
  SOURCES characters.cpp decimal.cpp difference.cpp evaluator.cpp facts.cpp generators.cpp json.cpp
          json_text.cpp lists.cpp numbers.cpp paths.cpp show.cpp text.cpp
  USES tspec_plan tspec_properties
  HIDES tspec_process tspec_regex nlohmann_json::nlohmann_json)
