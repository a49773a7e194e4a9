// Pseudo-terminals.
#pragma once

#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "base/keys.hpp"

namespace tspec {

// A pseudo-terminal or a FIFO.
struct OutputEnds {
  Descriptor reading;  // a terminal's master
  Descriptor writing;
  std::string path;  // at which the writing end can be opened again
};

// Unless it is `for_a_person`, it does not echo and leaves line ends alone, so that its output is
// exactly what the program wrote.
OutputEnds open_terminal(ScreenSize size, bool for_a_person = false);
void set_size(int terminal, ScreenSize size);
// The default, if that is no terminal.
ScreenSize size_of(int terminal);

// Throws std::runtime_error for a line that a terminal would cut short.
void require_typable(std::string_view line);

}  // namespace tspec
