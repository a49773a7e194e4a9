// Renders a source line with carets under it, for diagnostics and test failures.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace tspec {

enum class Colour { Red, Green, Yellow, Blue, Bold, Dim };

struct Palette {
  bool enabled = false;

  std::string paint(Colour colour, std::string_view text) const;
};

// Drawn under the carets as "= label: text".
struct Note {
  std::string label;
  std::string text;
};

// Draws the line with `message` beside the carets, then the notes, all escaped by visible().
// Without a location, no source line is drawn.
std::string render_frame(const Location& location, std::string_view message,
                         const std::vector<Note>& notes, Palette palette,
                         Colour accent = Colour::Red);

}  // namespace tspec
