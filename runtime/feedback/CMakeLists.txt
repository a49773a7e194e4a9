# Calls NATIVE libraries, and hears from instrumented code which edges it takes.
tspec_library(tspec_feedback USES tspec_properties HIDES ${FFI_LIBRARY} tspec_process)
# An instrumented library finds these in the program that loads it.
target_link_options(tspec_feedback INTERFACE "LINKER:--export-dynamic-symbol=__sanitizer_cov_*"
                    LINKER:--export-dynamic-symbol=__sancov_lowest_stack)
