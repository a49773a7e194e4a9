#include "runtime/values/marks_of_saving.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/source.hpp"
#include "base/strings.hpp"

namespace tspec {

void MarksOfSaving::note_if_hiding(std::string_view text,
                                   const std::function<bool(std::string_view)>& is_found) {
  note_if_hidden_in(text, [&](std::string_view bare) {
    // A value of one line may have been put in the middle of a text.
    return is_found(bare) ||
           (std::ranges::count(bare, '\n') == 1 && is_found(replace_all(bare, "\n", "")));
  });
}

void MarksOfSaving::note_if_hidden_in(std::string_view text,
                                      const std::function<bool(std::string_view)>& has_it) {
  const bool has_mark = is_marked_as_utf16(text) || contains(text, kByteOrderMark);
  if (!has_mark && text.find_first_of("\r\n") == std::string_view::npos) return;
  std::string bare = replace_all(without_byte_order_marks(text), "\r\n", "\n");
  bare.erase(bare.find_last_not_of("\r\n") + 1);
  if (bare.empty() || !has_it(bare)) return;
  (has_mark ? byte_order_mark : contains(text, "\r") ? carriage_return : newline) = true;
}

bool MarksOfSaving::has_unnamed_in(std::string_view assertion) const {
  const auto names = [&](std::string_view one, std::string_view other) {
    return contains(assertion, one) || contains(assertion, other);
  };
  return (newline && !names(R"(\n)", R"(\x0)")) || (carriage_return && !names(R"(\r)", R"(\x0)")) ||
         (byte_order_mark && !names("feff", "FEFF"));
}

}  // namespace tspec
