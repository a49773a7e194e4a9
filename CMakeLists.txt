cmake_minimum_required(VERSION 3.25)
project(tspec VERSION 0.3.0 LANGUAGES CXX)

option(TSPEC_TESTS "Build the tests and benchmarks" OFF)
option(TSPEC_FUZZ "Build only the fuzz targets (needs clang)" OFF)
set(TSPEC_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/tree_sitter.cmake)
include(cmake/precompiled.cmake)

add_subdirectory(base)
add_subdirectory(grammar)
add_subdirectory(runtime)
add_subdirectory(tools)
add_subdirectory(stdlib)
add_subdirectory(compiler)

if(TSPEC_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

add_subdirectory(editors/server)
add_subdirectory(driver)
add_subdirectory(cli)
include(cmake/install.cmake)

if(TSPEC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
