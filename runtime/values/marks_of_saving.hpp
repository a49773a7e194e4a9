// A file's last newline, CRLF or byte order mark would keep a search from finding a value that is
// read from it, and so let a check for its absence pass.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/plan/saving_marks.hpp"
#include "runtime/values/last_result.hpp"

namespace tspec {

// The searches of one evaluation that fail only by marks which its expression does not spell out.
class NearMisses {
 public:
  using Search = std::function<bool(std::string_view text, std::string_view part)>;
  // Which of the searched text's own marks can matter.
  enum class Reach { Inside, Anchored, AtEnd };

  explicit NearMisses(SavingMarks named = kAllSavingMarks) : unnamed_(kAllSavingMarks & ~named) {}

  // Ask these after the search or the comparison has failed.
  bool is_one(std::string_view text, std::string_view part, Reach reach, const Search& search);
  bool is_one_between(std::string_view a, std::string_view b);
  bool is_one_inside(std::string_view text, std::string_view part);

  // Notes one of a search that says yes or no, and gives its answer.
  bool answer() {
    has_changed_answer = true;
    return counts_as_found;
  }

  bool counts_as_found = false;
  bool has_changed_answer = false;
  bool has_changed_value = false;  // as that of `find` or `split`

 private:
  std::string without_marks(std::string_view text) const;
  std::string_view without_end(std::string_view text, SavingMarks ends) const;

  SavingMarks unnamed_;
  LastResult bare_text_;
};

bool has_marks_of_saving(std::string_view text);

// As in UTF-16 with CRLF, and with blank lines at its end. This bound keeps the cost of a
// comparison that of its shorter text.
constexpr std::size_t longest_with_marks(std::string_view text) { return 4 * text.size() + 256; }

}  // namespace tspec
