#include "runtime/matching/wrapped_rows.hpp"

#include "base/strings.hpp"

namespace tspec::matching {

std::vector<std::string> rows_cutting(const Regex& regex, const std::vector<WrittenRow>& rows) {
  std::vector<std::string> cutting;
  for (auto row = rows.begin(); row != rows.end();) {
    auto current = row;
    std::string line;
    do {
      line += row->text;
    } while (row++->wraps && row != rows.end());
    std::size_t start = 0;
    regex.for_each_match(line, [&](const RegexMatch& match) {
      if (match.begin == match.end) return;
      while (match.begin >= start + current->text.size()) start += current++->text.size();
      const std::string_view shown = trim_end(current->text);
      if (match.end > start + shown.size() && !regex.search(shown)) cutting.emplace_back(shown);
    });
  }
  return cutting;
}

}  // namespace tspec::matching
