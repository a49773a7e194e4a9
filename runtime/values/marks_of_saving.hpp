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
  // The same for the text that was searched.
  void note_if_hidden_in(std::string_view text,
                         const std::function<bool(std::string_view)>& has_it);
  // Whether there is one that the source of an assertion does not spell out.
  bool has_unnamed_in(std::string_view assertion) const;
};

// As in UTF-16 with CRLF, and with blank lines at its end. This bound keeps the cost of a
// comparison that of its shorter text.
constexpr std::size_t longest_with_marks(std::string_view text) { return 4 * text.size() + 256; }

}  // namespace tspec
