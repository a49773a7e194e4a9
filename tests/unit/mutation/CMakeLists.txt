add_executable(list_mutants list_mutants.cpp)
target_link_libraries(list_mutants PRIVATE tspec_mutants)
add_test(NAME Mutation.Languages
  COMMAND tspec run ${CMAKE_CURRENT_SOURCE_DIR}/languages.tspec --no-history --seed 1
          --set LIST=$<TARGET_FILE:list_mutants>)
set_tests_properties(Mutation.Languages PROPERTIES ENVIRONMENT TEST_FILTER=)
tspec_test(confirmation_test SOURCES confirmation_test.cpp USES tspec_mutation)
