tspec_test(runtime_test
  SOURCES cache_file_test.cpp diagnosis_test.cpp dispatcher_test.cpp emulator_test.cpp
          files_test.cpp filter_test.cpp queue_test.cpp shrinker_test.cpp supervisor_test.cpp
          updates_test.cpp verdicts_test.cpp
  USES tspec_driver tspec_attempt tspec_base nlohmann_json::nlohmann_json)
target_compile_definitions(runtime_test PRIVATE TSPEC_BINARY="$<TARGET_FILE:tspec>")
add_dependencies(runtime_test tspec)
