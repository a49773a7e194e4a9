# From files to checked procedures. It needs no LLVM, so editors can use it alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp expressions/*.cpp load/*.cpp lowering/*.cpp)
tspec_library(tspec_checker
  SOURCES ${sources}
  USES tspec_grammar tspec_plan tspec_regex tspec_stdlib
  HIDES tspec_matching tspec_shell)

file(GLOB sources CONFIGURE_DEPENDS codegen/*.cpp expand/*.cpp)
tspec_library(tspec_compiler SOURCES ${sources} USES tspec_checker tspec_values HIDES llvm_orc)
