# What a terminal shows for a program's output, and what it sends for a key.
tspec_library(tspec_terminal USES tspec_plan HIDES ${VTERM_LIBRARY})
