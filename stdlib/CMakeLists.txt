# Each module becomes a raw string literal in the binary.
set(modules bpftrace bpftrace-0.20 prelude shell)
set(MODULE_ENTRIES "")
foreach(module IN LISTS modules)
  file(READ ${module}.tspec text)
  string(APPEND MODULE_ENTRIES "{\"${module}\", R\"tspec(${text})tspec\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${module}.tspec)
endforeach()
configure_file(modules.cpp.in modules.cpp @ONLY)

tspec_library(tspec_stdlib SOURCES ${CMAKE_CURRENT_BINARY_DIR}/modules.cpp)
