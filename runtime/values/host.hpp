// The machine, as uname describes it.
#pragma once

#include <string>

namespace tspec {

std::string host_arch();
std::string host_kernel();

}  // namespace tspec
