// The files of scripts/, embedded in the program.
#pragma once

#include <string_view>

namespace tspec::coverage {

extern const std::string_view kBashHook;
extern const std::string_view kPythonHook;
extern const std::string_view kPythonExport;
extern const std::string_view kNodeHook;

}  // namespace tspec::coverage
