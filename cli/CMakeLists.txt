# Loading shared libraries would be a quarter of a short run. An archive that comes first is used in
# place of the shared library that the layers name.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tspec ${sources})
target_compile_definitions(tspec PRIVATE TSPEC_VERSION="${PROJECT_VERSION}")
target_precompile_headers(tspec REUSE_FROM common_headers)
compile_by_folder(tspec)
set_source_files_properties(static_fmt.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(tspec PRIVATE -l:libsqlite3.a -l:libpugixml.a -l:libpcre2-8.a tspec_driver
                      tspec_language_server CLI11::CLI11)
target_link_options(tspec PRIVATE -static-libstdc++ -static-libgcc)
# Libraries that a test loads keep glibc's own functions.
target_link_options(tspec PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/older_glibc.map)
if(TSPEC_FUNCTION_ORDER)  # a file that scripts/package makes
  target_link_options(tspec PRIVATE "LINKER:--symbol-ordering-file=${TSPEC_FUNCTION_ORDER}"
                      LINKER:--no-warn-symbol-ordering)
endif()
set_target_properties(tspec PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
