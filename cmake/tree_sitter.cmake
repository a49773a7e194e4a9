# tree-sitter and its grammars, built from the C sources in its makers' npm packages. Debian 12's
# runtime is too old for these grammars. To build offline, put the .tgz files in TSPEC_DOWNLOADS.

enable_language(C)
set(TSPEC_DOWNLOADS ${PROJECT_SOURCE_DIR}/.cache/downloads CACHE PATH "Where npm packages are kept")

# Sets the variable `name` to the folder of the unpacked package.
function(fetch_npm_package name version sha256)
  set(folder ${TSPEC_DOWNLOADS}/${name}-${version})
  set(${name} ${folder}/package PARENT_SCOPE)
  file(LOCK ${TSPEC_DOWNLOADS} DIRECTORY GUARD FUNCTION)
  if(EXISTS ${folder}/${sha256})
    return()
  endif()
  if(NOT EXISTS ${folder}.tgz)
    find_program(NPM npm REQUIRED)
    message(STATUS "Fetching ${name} ${version}")
    execute_process(COMMAND ${NPM} pack --ignore-scripts --loglevel=error ${name}@${version}
                    WORKING_DIRECTORY ${TSPEC_DOWNLOADS} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  endif()
  file(SHA256 ${folder}.tgz found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${folder}.tgz has the SHA-256 ${found}, not ${sha256}. Remove it to retry.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${folder}.tgz DESTINATION ${folder} PATTERNS *.c *.h TOUCH)
  file(TOUCH ${folder}/${sha256})
endfunction()

fetch_npm_package(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3)
fetch_npm_package(tree-sitter-bash 0.25.1
  d4b2819508ea97cb8953fff7e304a610d443007bd395c8f03a15de9a8ae4a6f9)
fetch_npm_package(tree-sitter-c 0.24.1
  8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e)
fetch_npm_package(tree-sitter-cpp 0.23.4
  615d152f70e7a6bed8f15a93c3c0c264c40dc71c1b6a1445646fff9439e776bc)
fetch_npm_package(tree-sitter-go 0.25.0
  f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e)
fetch_npm_package(tree-sitter-javascript 0.25.0
  6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92)
fetch_npm_package(tree-sitter-python 0.25.0
  63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)
fetch_npm_package(tree-sitter-rust 0.24.0
  4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb)
fetch_npm_package(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1)

set(tree_sitter_runtime ${tree-sitter}/vendor/tree-sitter/lib)
add_library(tree_sitter STATIC ${tree_sitter_runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${tree_sitter_runtime}/include
                           PRIVATE ${tree_sitter_runtime}/src)
foreach(grammar ${tree-sitter-bash} ${tree-sitter-c} ${tree-sitter-cpp} ${tree-sitter-go}
                ${tree-sitter-javascript} ${tree-sitter-python} ${tree-sitter-rust}
                ${tree-sitter-typescript}/typescript ${tree-sitter-typescript}/tsx)
  file(GLOB files ${grammar}/src/*.c)
  target_sources(tree_sitter PRIVATE ${files})
  set_source_files_properties(${files} PROPERTIES INCLUDE_DIRECTORIES ${grammar}/src)
endforeach()
# In place of tspec's warnings and sanitizers. Without PIE, the tables need no relocation at start-up.
set_target_properties(tree_sitter PROPERTIES COMPILE_OPTIONS "-O2;-w;-fno-pie"
                      C_COMPILER_LAUNCHER "${CMAKE_CXX_COMPILER_LAUNCHER}")
