tspec_library(tspec_grammar
  USES tspec_base
  HIDES taocpp::pegtl ${CMARK_LIBRARY})
