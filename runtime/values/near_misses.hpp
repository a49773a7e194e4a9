// A search that misses its text only by how that is held would let a check for its absence pass.
// Most often the cause is a file's last newline, CRLF or byte order mark.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/saving_marks.hpp"
#include "runtime/values/last_result.hpp"

namespace tspec {

enum class MissCause { MarksOfSaving, JsonType, RowEnd };

// The searches of one evaluation that nearly succeed. Marks that its expression spells out are
// meant.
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

  // Notes a text whose parts will not have the mark that tells its encoding.
  void note_splitting(std::string_view text);

  MissCause cause = MissCause::MarksOfSaving;
  bool has_read_screen = false;
  bool has_changed_case = false;
  std::map<std::string, std::vector<std::string>> rows_cutting;  // by regex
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
// Whether a value in a shell command has such a mark where that decides a check: in a path, in a
// pattern, or beside a substitution that it is compared with.
bool is_marked_operand(std::string_view before, std::string_view value, std::string_view after);

// As in UTF-16 with CRLF, and with blank lines at its end. This bound keeps the cost of a
// comparison that of its shorter text.
constexpr std::size_t longest_with_marks(std::string_view text) { return 4 * text.size() + 256; }

}  // namespace tspec
