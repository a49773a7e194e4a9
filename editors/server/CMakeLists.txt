# Hover takes its help on the library from the manual's tables, so that the two cannot differ.
set(pages "")
foreach(page library expressions placeholders properties)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND pages "    R\"page(${text})page\",\n")
endforeach()
configure_file(manual_pages.hpp.in manual_pages.hpp @ONLY)

# It links neither the JIT nor the code that starts processes, so it cannot run what a file holds.
tspec_library(tspec_language_server
  USES tspec_checker
  HIDES tspec_base nlohmann_json::nlohmann_json)
target_include_directories(tspec_language_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
