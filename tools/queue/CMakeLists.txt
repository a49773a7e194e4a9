file(READ queue.lua queue_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS queue.lua)
configure_file(script.cpp.in script.cpp @ONLY)

tspec_library(tspec_queue
  USES tspec_allocation tspec_scheduling
  HIDES tspec_merging tspec_reports nlohmann_json::nlohmann_json ${HIREDIS_LIBRARY}
        ${SSL_LIBRARY} ${CRYPTO_LIBRARY} libz.a libzstd.a)
target_sources(tspec_queue PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/script.cpp)
