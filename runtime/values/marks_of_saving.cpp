#include "runtime/values/marks_of_saving.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/source.hpp"
#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/library.hpp"

namespace tspec {

bool has_marks_of_saving(std::string_view text) {
  return contains(text, "\n") || contains(text, "\r") || contains(text, kByteOrderMark) ||
         is_marked_as_utf16(text);
}

const NearMisses::Marks& NearMisses::unnamed() {
  if (unnamed_) return *unnamed_;
  // The separator of a `split` or a `join` says nothing of a value's end.
  static const Regex newline(R"(\\n(?!["'] *\))|(?<![(,]["'])(?<!, ["'])\\n)");
  const bool names_bytes = contains(source_, R"(\x0)");
  return unnamed_.emplace(Marks{!names_bytes && !newline.search(source_),
                                !names_bytes && !contains(source_, R"(\r)"),
                                !contains(source_, "feff") && !contains(source_, "FEFF")});
}

bool NearMisses::is_one(std::string_view text, std::string_view part, Reach reach,
                        const Search& search) {
  if (source_.empty() || !(has_marks_of_saving(part) || has_marks_of_saving(text))) return false;
  const Marks marks = unnamed();
  const auto bare = [&](std::string_view marked, bool drops_end) {
    std::string plain =
        marks.byte_order_mark ? without_byte_order_marks(marked) : std::string(marked);
    if (marks.carriage_return) plain = replace_all(plain, "\r\n", "\n");
    while (drops_end && ((marks.newline && plain.ends_with('\n')) ||
                         (marks.carriage_return && plain.ends_with('\r'))))
      plain.pop_back();
    return plain;
  };
  const std::string bare_part = bare(part, true);
  if (bare_part.empty()) return false;
  const bool text_matters = reach == Reach::AtEnd || is_marked_as_utf16(text) ||
                            ((reach == Reach::Anchored || contains(bare_part, "\n")) &&
                             (contains(text, "\r\n") || text.starts_with(kByteOrderMark)));
  if (text_matters ? search(bare(text, reach == Reach::AtEnd), bare_part)
                   : bare_part != part && search(text, bare_part))
    return true;
  // A value of one line may have been put in the middle of a text.
  return marks.newline && std::ranges::count(bare_part, '\n') == 1 && bare_part.size() > 1 &&
         search(text, replace_all(bare_part, "\n", ""));
}

bool NearMisses::is_one_between(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return b.size() <= longest_with_marks(a) && is_one(a, b, Reach::AtEnd, std::equal_to());
}

bool NearMisses::is_one_inside(std::string_view text, std::string_view part) {
  return is_one(text, part, Reach::Inside, [](std::string_view whole, std::string_view sought) {
    return library::find_text(whole, sought) != std::string_view::npos;
  });
}

}  // namespace tspec
