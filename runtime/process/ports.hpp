// TCP ports on the loopback interface.
#pragma once

#include <cstddef>

namespace tspec {

// A port that is free now. Callers with different `share` indices never get the same one.
int free_port(std::size_t share, std::size_t shares);

// Whether something accepts connections there, over IPv4 or IPv6.
bool port_answers(int port);

}  // namespace tspec
