// Pseudo-terminals.
#pragma once

#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace tspec {

// A pseudo-terminal or a FIFO.
struct OutputEnds {
  Descriptor reading;  // a terminal's master
  Descriptor writing;
  std::string path;  // at which the writing end can be opened again
};

// It does not echo and leaves line ends alone, so its output is exactly what the program wrote.
// It has the size of the terminal on `like`, or else 80 by 24.
OutputEnds open_terminal(int like = -1);

// What to type so that a program reads `input` and then the end of input.
std::string keystrokes_for(std::string_view input);

}  // namespace tspec
