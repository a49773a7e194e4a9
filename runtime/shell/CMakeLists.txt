file(READ strict.bash STRICT_BASH)
# bash reads it for many commands, so it gets no comments or indentation.
string(REGEX REPLACE "\n *# [^\n]*" "" STRICT_BASH "\n${STRICT_BASH}")
string(REGEX REPLACE "\n[ \n]+" "\n" STRICT_BASH "${STRICT_BASH}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS strict.bash)
configure_file(strict_bash.cpp.in strict_bash.cpp @ONLY)

tspec_library(tspec_shell
  SOURCES failures.cpp parser.cpp plain_command.cpp quoting.cpp rewrite.cpp scanner.cpp
          shell_folder.cpp strict_shell.cpp ${CMAKE_CURRENT_BINARY_DIR}/strict_bash.cpp
  USES tspec_base)
