set_property(TARGET tspec_process PROPERTY SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/no_commands.cpp)

# Instrumenting the same templates in every file would take several times as long.
set_target_properties(tspec_allocation tspec_checker tspec_compiler tspec_grammar tspec_history
                      tspec_merging tspec_mutants tspec_plan tspec_properties tspec_regex tspec_reports
                      tspec_base tspec_values
                      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Their private names clash with those of their neighbours.
foreach(file compiler/expressions/scope.cpp compiler/expressions/types.cpp
             compiler/lowering/shell_places.cpp compiler/lowering/allocation.cpp grammar/expression.cpp grammar/fragments.cpp
             grammar/parser.cpp grammar/words.cpp grammar/directive_reader.cpp
             runtime/values/json.cpp)
  string(REGEX MATCH "^(runtime/|tools/)?[a-z]+" folder ${file})
  set_source_files_properties(../${file} DIRECTORY ../${folder}
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

add_custom_target(fuzzers)
function(fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "ENTRY" "SOURCES;USES")
  if(NOT ARG_ENTRY)
    set(ARG_ENTRY entry.cpp)
  endif()
  add_executable(fuzz_${name} ${ARG_ENTRY} ${name}.cpp ${ARG_SOURCES})
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD ON)
  target_compile_definitions(fuzz_${name} PRIVATE TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE ${ARG_USES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()
fuzzer(check USES tspec_checker)
fuzzer(format USES tspec_checker)
fuzzer(compile ENTRY compile_entry.cpp SOURCES directive_mutator.cpp expression_maker.cpp sandbox.cpp
       USES tspec_compiler tspec_base)
fuzzer(regexes USES tspec_checker)
fuzzer(quoting SOURCES shell_reader.cpp USES tspec_checker tspec_values)
fuzzer(readers SOURCES read_for_allocation.cpp read_for_merging.cpp value_mutator.cpp
       USES tspec_allocation tspec_checker tspec_history tspec_merging tspec_reports)
fuzzer(strict USES tspec_checker tspec_shell)
fuzzer(pages USES tspec_checker)
fuzzer(patterns USES tspec_checker tspec_matching)
fuzzer(screens USES tspec_checker tspec_terminal)
fuzzer(mutants SOURCES ../tools/mutation/results.cpp USES tspec_checker tspec_mutants)
# The linker drops what results.cpp needs of the rest of its library.
target_compile_options(fuzz_mutants PRIVATE -ffunction-sections)

# The dictionary: signs.dict, then every directive, fact and function.
file(READ signs.dict dictionary)
function(add_words table pattern entry)
  set(path ${PROJECT_SOURCE_DIR}/${table})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  list(TRANSFORM matches REPLACE "${pattern}" "${entry}")
  list(JOIN matches "\n" words)
  set(dictionary "${dictionary}${words}\n" PARENT_SCOPE)
endfunction()
add_words(grammar/directives.def "\nDIRECTIVE.([A-Z_]+)" "\"\\\\x0a\\1 \"")
add_words(runtime/plan/library.def "\nF[A-Z]+.[a-z_]+, \"([A-Za-z_]+)" "\"\\1\"")
add_words(stdlib/prelude.tspec "\nFN ([a-z_]+)" "\"\\1(\"")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/tspec.dict "${dictionary}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS signs.dict)
