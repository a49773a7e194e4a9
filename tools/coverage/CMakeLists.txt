file(READ scripts/trace.bash bash_hook)
file(READ scripts/sitecustomize.py python_hook)
file(READ scripts/export.py python_export)
file(READ scripts/preload.js node_hook)
file(GLOB scripts scripts/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
configure_file(scripts.cpp.in scripts.cpp @ONLY)

tspec_library(tspec_coverage
  USES tspec_results tspec_plan
  HIDES tspec_process tspec_scheduling tspec_selection tspec_shell nlohmann_json::nlohmann_json)
target_sources(tspec_coverage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp)
