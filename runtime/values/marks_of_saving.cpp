#include "runtime/values/marks_of_saving.hpp"

#include <algorithm>

#include "base/source.hpp"
#include "base/strings.hpp"

namespace tspec {

bool is_marked_as_utf16(std::string_view text) {
  return (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) &&
         contains(text, {"\0", 1});
}

void MarksOfSaving::note_if_hiding(std::string_view text,
                                   const std::function<bool(std::string_view)>& is_found) {
  const bool is_utf16 = is_marked_as_utf16(text);
  const bool has_mark = is_utf16 || contains(text, kByteOrderMark);
  if (!has_mark && text.find_first_of("\r\n") == std::string_view::npos) return;
  std::string bare = replace_all(text.substr(is_utf16 ? 2 : 0), kByteOrderMark, "");
  if (is_utf16) std::erase(bare, '\0');
  bare = replace_all(bare, "\r\n", "\n");
  bare.erase(bare.find_last_not_of("\r\n") + 1);
  // A value of one line may have been put in the middle of a text.
  const std::string joined =
      std::ranges::count(bare, '\n') == 1 ? replace_all(bare, "\n", "") : bare;
  if (bare.empty() || !(is_found(bare) || (joined != bare && is_found(joined)))) return;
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
