#include "runtime/values/near_misses.hpp"

#include <algorithm>
#include <climits>

#include "base/encoding.hpp"
#include "base/source.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/library.hpp"

namespace tspec {

bool has_marks_of_saving(std::string_view text) {
  return contains(text, "\n") || contains(text, "\r") || contains(text, kByteOrderMark) ||
         is_marked_as_utf16(text);
}

bool is_marked_operand(std::string_view before, std::string_view value, std::string_view after) {
  if (!value.ends_with('\n') && !value.ends_with('\r') && !starts_with_byte_order_mark(value))
    return false;
  static const Regex takes_path_or_pattern(
      R"((?:(?:\btest|\[|&&|\|\||-[ao]) +(?:! +)?-[defhLprsSwx]|\bfind .* -i?(?:name|path))"
      R"(|(?:\A|[\n;|&!(]) *(?:cat|cd|du|find|[ef]?grep|ls|readlink|realpath|rm|rmdir|stat))"
      R"((?: +-\S*)*) +\S*\Z)");
  // The shell drops the last newline of a substitution.
  static const Regex follows_substitution(R"([)`]"? +[!=]?= +"?\Z)");
  static const Regex precedes_substitution(R"(\A"? +[!=]?= +"?(?:\$\(|`))");
  before = last_bytes(before, PATH_MAX);
  return takes_path_or_pattern.search(before) ||
         (value.ends_with('\n') &&
          (follows_substitution.search(before) || precedes_substitution.search(after)));
}

void NearMisses::note_splitting(std::string_view text) {
  has_changed_value |= (unnamed_ & kEncodingMark) && is_marked_as_utf16(text);
}

std::string NearMisses::without_marks(std::string_view text) const {
  std::string bare = unnamed_ & kEncodingMark ? without_byte_order_marks(text) : std::string(text);
  return unnamed_ & kCarriageReturn ? replace_all(bare, "\r\n", "\n") : bare;
}

std::string_view NearMisses::without_end(std::string_view text, SavingMarks ends) const {
  ends &= unnamed_;
  while (((ends & kLastNewline) && text.ends_with('\n')) ||
         ((ends & kCarriageReturn) && text.ends_with('\r')))
    text.remove_suffix(1);
  return text;
}

bool NearMisses::is_one(std::string_view text, std::string_view part, Reach reach,
                        const Search& search) {
  if (unnamed_ == 0 || !(has_marks_of_saving(part) || has_marks_of_saving(text))) return false;
  const std::string unmarked_part = without_marks(part);
  const std::string_view bare_part = without_end(unmarked_part, kAllSavingMarks);
  if (bare_part.empty()) return false;
  std::string_view bare_text = text;
  if (is_marked_as_utf16(text) || ((reach != Reach::Inside || contains(bare_part, "\n")) &&
                                   (contains(text, "\r") || text.starts_with(kByteOrderMark))))
    bare_text = bare_text_.of(text, [&](std::string_view marked) { return without_marks(marked); });
  bare_text = without_end(bare_text, reach == Reach::AtEnd ? kAllSavingMarks : kCarriageReturn);
  const bool has_changed = bare_text.size() != text.size() || bare_part != part;
  if (has_changed && search(bare_text, bare_part)) return true;
  // A value of one line may have been put in the middle of a text.
  return (unnamed_ & kLastNewline) && std::ranges::count(bare_part, '\n') == 1 &&
         search(text, replace_all(bare_part, "\n", ""));
}

bool NearMisses::is_one_between(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (unnamed_ == 0 || b.size() > longest_with_marks(a)) return false;
  // Nearly all pairs end here: they must part at the first byte of a mark.
  const auto may_be_mark = [](char c) {
    return c == '\n' || c == '\r' || c == '\xef' || c == '\xfe' || c == '\xff';
  };
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return ((in_a != a.end() && may_be_mark(*in_a)) || (in_b != b.end() && may_be_mark(*in_b))) &&
         is_one(a, b, Reach::AtEnd, std::equal_to());
}

bool NearMisses::is_one_inside(std::string_view text, std::string_view part) {
  return is_one(text, part, Reach::Inside, [](std::string_view whole, std::string_view sought) {
    return library::find_text(whole, sought) != std::string_view::npos;
  });
}

}  // namespace tspec
