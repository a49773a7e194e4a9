# The sources of a folder are compiled as one file, which takes a third off a first build.
# scripts/lint turns that off, and so checks each by itself.

option(TSPEC_UNITY "Compile the sources of each folder as one file" ON)
if(TSPEC_UNITY)
  # Names then hide ones that they never meet otherwise.
  add_compile_options(-Wno-shadow)
endif()

# Their private names clash with those of their neighbours, or they need flags of their own.
set(TSPEC_COMPILED_ALONE
  cli/manual/man_page.cpp cli/older_glibc.cpp cli/static_fmt.cpp cli/subcommand.cpp
  driver/alloc/compare.cpp editors/server/expression_symbols.cpp
  grammar/fragments.cpp grammar/parser.cpp grammar/words.cpp
  runtime/process/git.cpp runtime/process/helper.cpp runtime/values/json.cpp)

function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TSPEC_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
    if(is_generated OR path IN_LIST TSPEC_COMPILED_ALONE)
      continue()
    endif()
    # A `using` outside any function reaches the files that follow, so those must have it too.
    file(STRINGS ${source} usings REGEX "^using (enum|namespace|Kind) ")
    list(FILTER usings EXCLUDE REGEX "^using namespace std::")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    string(REGEX REPLACE "[^A-Za-z]+|using|enum|namespace" "" usings "${usings}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${usings})
  endforeach()
endfunction()
