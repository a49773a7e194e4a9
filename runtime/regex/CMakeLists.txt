# Python's regular expressions, translated for PCRE2 and run under a time limit.
tspec_library(tspec_regex
  SOURCES character_set.cpp cpu_deadline.cpp escapes.cpp flags.cpp group_table.cpp program.cpp
          quantifier.cpp regex.cpp subject.cpp translate.cpp
  USES tspec_base ${PCRE2_LIBRARY})
