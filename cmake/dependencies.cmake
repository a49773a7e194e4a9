# Third-party libraries. scripts/install-packages names their Debian packages.

find_package(fmt 9 REQUIRED)
find_package(pegtl 3.2 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(cereal REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_path(UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
include_directories(SYSTEM ${UTFCPP_INCLUDE})

# LLVM is linked statically: loading libLLVM.so alone takes longer than a whole one-test run.
find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
function(llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE words COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${words}")
  set(${variable} ${words} PARENT_SCOPE)
endfunction()
llvm_config(LLVM_INCLUDE --includedir)
llvm_config(LLVM_BINARIES --bindir)
llvm_config(LLVM_ARCHIVES --link-static --libfiles orcjit native)

add_library(llvm_orc INTERFACE)
target_include_directories(llvm_orc SYSTEM INTERFACE ${LLVM_INCLUDE})
target_link_libraries(llvm_orc INTERFACE ${LLVM_ARCHIVES} libz.a libzstd.a)
add_link_options(-B${LLVM_BINARIES} -fuse-ld=lld)
