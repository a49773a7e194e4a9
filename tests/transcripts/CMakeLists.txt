find_program(TSPEC_PYTHON python3 REQUIRED)
set(python ${TSPEC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME Transcripts.CramAgrees COMMAND ${python}/cram_verdicts.py $<TARGET_FILE:tspec>)
add_test(NAME Transcripts.UpdatesStoreAnyOutput COMMAND ${python}/any_output.py $<TARGET_FILE:tspec>)

# What the user has set to narrow their own runs must not narrow these.
set_tests_properties(Transcripts.CramAgrees Transcripts.UpdatesStoreAnyOutput PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;TSPEC_LOG=unset:")
