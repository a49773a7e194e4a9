file(GLOB mutants CONFIGURE_DEPENDS mutant.cpp probes.cpp languages/*.cpp)
tspec_library(tspec_mutants SOURCES ${mutants} USES tspec_base HIDES tree_sitter)

file(GLOB others CONFIGURE_DEPENDS *.cpp copies/*.cpp)
list(REMOVE_ITEM others ${mutants})
tspec_library(tspec_mutation
  SOURCES ${others}
  USES tspec_mutants tspec_scheduling
  HIDES tspec_observing tspec_reports cereal::cereal nlohmann_json::nlohmann_json)
