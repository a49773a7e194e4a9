# Spans, frames and diagnostics: the part of grammar/ that the runtime may use.
tspec_library(tspec_source
  SOURCES frame.cpp source.cpp strings.cpp visible.cpp
  USES fmt::fmt)
