# Python's regular expressions, translated for PCRE2 and run under a time limit.
tspec_library(tspec_regex USES tspec_base ${PCRE2_LIBRARY})
