tspec_library(tspec_allocation
  SOURCES comparison.cpp events.cpp fit.cpp ingest.cpp json.cpp junit.cpp live.cpp model.cpp
          observation.cpp packing.cpp pipelines.cpp planner.cpp ratchet.cpp replay.cpp runs.cpp
          workload.cpp
  USES tspec_plan
  HIDES tspec_base nlohmann_json::nlohmann_json pugixml::pugixml)
