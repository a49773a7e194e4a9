tspec_library(tspec_process
  SOURCES capture.cpp child.cpp command.cpp helper.cpp keeper.cpp launcher.cpp meter.cpp pid_namespace.cpp
          exit.cpp ports.cpp sanitizers.cpp supervisor.cpp terminal.cpp tree.cpp
  USES tspec_results tspec_shell tspec_base
  HIDES Boost::headers)
set_source_files_properties(child.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_PROCESS_USE_STD_FS)
