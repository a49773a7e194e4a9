find_program(TSPEC_PYTHON python3 REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME Docs.ExampleSuitesPass
  COMMAND tspec run --no-skips ${PROJECT_SOURCE_DIR}/examples)
add_test(NAME Docs.BlocksAreTrue
  COMMAND ${TSPEC_PYTHON} -B ${here}/check_blocks.py $<TARGET_FILE:tspec> ${PROJECT_SOURCE_DIR})
set(top ${PROJECT_SOURCE_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${top}/*.md ${top}/docs/*.md)
file(GLOB example_pages CONFIGURE_DEPENDS ${top}/examples/*/*.md)
set(run tspec run --no-skips --no-history --set TSPEC=$<TARGET_FILE:tspec>)
add_test(NAME Docs.Transcripts COMMAND ${run} --use ${here}/pages.tspec ${pages})
add_test(NAME Docs.TranscriptOfExamples COMMAND ${run} --use ${here}/pages.tspec ${top}/examples/README.md)
add_test(NAME Docs.TranscriptsInExamples COMMAND ${run} --use ${here}/example-pages.tspec ${example_pages})
add_test(NAME Docs.EverythingIsMentioned
  COMMAND ${TSPEC_PYTHON} -B ${here}/check_mentions.py $<TARGET_FILE:tspec> ${PROJECT_SOURCE_DIR})
add_test(NAME Docs.ChecksCatchMistakes
  COMMAND ${TSPEC_PYTHON} -B ${here}/checks_test.py $<TARGET_FILE:tspec>)

# What the user has set to narrow their own runs must not narrow these.
set_tests_properties(Docs.ExampleSuitesPass Docs.BlocksAreTrue Docs.ChecksCatchMistakes
  Docs.Transcripts Docs.TranscriptOfExamples Docs.TranscriptsInExamples PROPERTIES
  ENVIRONMENT_MODIFICATION "TEST_FILTER=unset:;SKIP_SCRIPTS=unset:;TSPEC_LOG=unset:")
