tspec_library(tspec_attempt USES tspec_feedback tspec_process tspec_terminal tspec_values
  HIDES tspec_matching tspec_observing cereal::cereal)
