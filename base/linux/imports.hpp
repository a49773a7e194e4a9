#pragma once

#include <string_view>

namespace tspec {

// Makes a library from dlopen call `replacement` where it calls the function of this name.
void redirect_import(void* library, std::string_view name, void* replacement);

}  // namespace tspec
