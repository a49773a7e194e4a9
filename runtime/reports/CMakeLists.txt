tspec_library(tspec_reports
  SOURCES console.cpp facts.cpp failure.cpp json.cpp junit.cpp progress.cpp quote.cpp summary.cpp
          tap.cpp
  USES tspec_results
  HIDES nlohmann_json::nlohmann_json pugixml::pugixml)
