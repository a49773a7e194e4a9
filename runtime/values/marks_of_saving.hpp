// What an editor adds to a value that is kept in a file. It would keep a search from finding the
// value, and so let a check for its absence pass.
#pragma once

#include <functional>
#include <string_view>

namespace tspec {

struct MarksOfSaving {
  bool newline = false;
  bool carriage_return = false;
  bool byte_order_mark = false;

  // For a text that was not found. Notes its marks if it would be found without them.
  void note_if_hiding(std::string_view text, const std::function<bool(std::string_view)>& is_found);
  // Whether there is one that the source of an assertion does not spell out.
  bool has_unnamed_in(std::string_view assertion) const;
};

bool is_marked_as_utf16(std::string_view text);

}  // namespace tspec
