# Compiler and linker settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let build folders and checkouts share the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_PCH_EXTSUM=1
      CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Another compiler's new warning should not stop a user's build.
if(TSPEC_TESTS OR TSPEC_FUZZ)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# Relocating a position-independent LLVM would double the start-up time.
add_compile_options(-fno-pie)
add_link_options(-no-pie -Wl,--gc-sections -Wl,--as-needed)

if(TSPEC_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fsanitize=${TSPEC_SANITIZE} -fno-sanitize-recover=all
                      -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignores.txt
                      -D_GLIBCXX_ASSERTIONS)
  # This check reads the bytes before a function, and generated code may have none.
  add_compile_options(-fno-sanitize=function)
  add_link_options(-fsanitize=${TSPEC_SANITIZE})
  add_library(sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp)
  link_libraries($<TARGET_OBJECTS:sanitizer_options>)
endif()
if(TSPEC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/unity.cmake)

# One static library for each part, of all the sources in its folder unless it names them.
# scripts/check-layers.py says which may use which.
function(tspec_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES;HIDES")
  if(NOT ARG_SOURCES)
    file(GLOB_RECURSE ARG_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_HIDES})
  target_precompile_headers(${name} REUSE_FROM common_headers)
  compile_by_folder(${name})
endfunction()
