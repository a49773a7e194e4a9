tspec_library(tspec_base USES fmt::fmt HIDES ${NETTLE_LIBRARY})
