tspec_library(tspec_grammar
  SOURCES directive_reader.cpp directives.cpp expression.cpp format.cpp format_meaning.cpp
          format_table.cpp fragments.cpp parser.cpp table.cpp text.cpp words.cpp
  USES tspec_base
  HIDES taocpp::pegtl)
