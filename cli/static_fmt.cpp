// fmt's own code, from its header-only form. Debian has it compiled only as a shared library, which
// would bring in the shared C++ library too; loading those takes a sixth of a short run.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

// Taking its address makes this file define it, and all that it calls.
[[gnu::used]] static std::string (*const kFormat)(fmt::string_view,
                                                  fmt::format_args) = fmt::vformat;
