#include "runtime/properties/trees.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/properties/primitives.hpp"

namespace tspec {

std::vector<DrawnEntry> draw_tree(Choices& choices, std::vector<std::string_view> names,
                                  std::int64_t most, bool has_links) {
  namespace fs = std::filesystem;
  constexpr std::array<std::string_view, 3> kKinds = {"file", "folder", "link"};
  constexpr std::array<std::int64_t, 3> kWeights = {3, 2, 1};
  if (names.empty())
    names = {"a",         "b",  "c", "a.txt", "A", ".hidden",
             "two words", "-n", "é", "it's",  "*", "new\nline"};
  for (const std::string_view name : names) {
    if (is_among(name, {"", ".", ".."}) || contains(name, "/"))
      throw EvaluationError(in_quotes(name) + " cannot be the name of a file");
  }
  std::vector<DrawnEntry> entries;
  std::vector<fs::path> folders = {""};
  while (choices.wants_item(std::ssize(entries), 0, most)) {
    const fs::path folder = folders[choices.uniform(folders.size() - 1)];
    DrawnEntry entry{folder / names[choices.uniform(names.size() - 1)],
                     kKinds.at(choices.pick(std::span(kWeights).first(has_links ? 3 : 2), 3))};
    if (entry.kind == "file") entry.content = draw_text(choices, {}, 0, 200);
    if (entry.kind == "link") {
      const std::size_t target = choices.uniform(entries.size());
      entry.content =
          target == 0 ? "missing"
                      : ("." / fs::path(entries[target - 1].path)).lexically_relative("." / folder);
    }
    const bool is_new = std::ranges::count(entries, entry.path, &DrawnEntry::path) == 0;
    choices.end_item(is_new);
    if (is_new && entry.kind == "folder") folders.emplace_back(entry.path);
    if (is_new) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace tspec
