tspec_library(tspec_plan SOURCES abi.cpp arena.cpp plan.cpp quantity.cpp type.cpp USES tspec_base)
