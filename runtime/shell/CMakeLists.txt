foreach(name IN ITEMS strict errors transcript words)
  file(READ ${name}.bash text)
  # bash reads it for many commands, so it gets no comments or indentation.
  string(REGEX REPLACE "\n *# [^\n]*" "" text "\n${text}")
  string(REGEX REPLACE "\n[ \n]+" "\n" ${name}_bash "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.bash)
endforeach()
configure_file(strict_bash.cpp.in strict_bash.cpp @ONLY)

tspec_library(tspec_shell USES tspec_base HIDES tspec_matching tspec_regex)
target_sources(tspec_shell PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/strict_bash.cpp)
