file(READ strict.bash STRICT_BASH)
# bash reads it for many commands, so it gets no comments or indentation.
string(REGEX REPLACE "\n *# [^\n]*" "" STRICT_BASH "\n${STRICT_BASH}")
string(REGEX REPLACE "\n[ \n]+" "\n" STRICT_BASH "${STRICT_BASH}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS strict.bash)
configure_file(strict_bash.cpp.in strict_bash.cpp @ONLY)

tspec_library(tspec_shell USES tspec_base)
target_sources(tspec_shell PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/strict_bash.cpp)
