tspec_library(tspec_plan USES tspec_base HIDES Boost::headers)
