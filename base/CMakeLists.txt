tspec_library(tspec_base USES fmt::fmt HIDES ${CRYPTO_LIBRARY} libz.a libzstd.a)
