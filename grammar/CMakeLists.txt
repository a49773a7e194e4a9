# Spans, frames and diagnostics: the part of grammar/ that the runtime may use.
tspec_library(tspec_source
  SOURCES codes.cpp diagnostics.cpp encoding.cpp frame.cpp secret_variables.cpp
          secrets.cpp source.cpp strings.cpp suggest.cpp visible.cpp
  USES fmt::fmt)

tspec_library(tspec_grammar
  SOURCES directive_reader.cpp directives.cpp expression.cpp format.cpp format_meaning.cpp
          format_table.cpp fragments.cpp parser.cpp table.cpp text.cpp words.cpp
  USES tspec_source
  HIDES taocpp::pegtl)
