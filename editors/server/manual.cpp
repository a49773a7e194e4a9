// Hover documentation for built-in functions and values, taken from the manual's tables.
#include "editors/server/symbols.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "grammar/table.hpp"
#include "manual_pages.hpp"

namespace tspec::lsp {
namespace {

struct Entry {
  std::string_view names;
  std::string meaning;
};

// "[text](page.md)" becomes "text": in an editor, the link would lead nowhere.
std::string without_links(std::string text) {
  for (auto middle = text.find("]("); middle != std::string::npos; middle = text.find("](")) {
    text.erase(middle, text.find(')', middle) + 1 - middle);
    text.erase(text.rfind('[', middle - 1), 1);
  }
  return text;
}

std::vector<Entry> read_entries() {
  std::vector<Entry> entries;
  for (const std::string_view page : kManualPages) {
    for (const std::string_view line : split(page, "\n")) {
      if (!line.starts_with("| `")) continue;
      const auto cells = split_cells(line);
      entries.push_back({cells[1], without_links(std::string(cells[cells.size() - 2]))});
    }
  }
  return entries;
}

std::string rows_with(std::string_view name, std::initializer_list<char> endings) {
  static const std::vector<Entry> entries = read_entries();
  std::vector<std::string> rows;
  for (const char ending : endings) {
    const std::string wanted = fmt::format("`{}{}", name, ending);
    for (const Entry& entry : entries) {
      if (contains(entry.names, wanted))
        rows.push_back(fmt::format("{}: {}", entry.names, entry.meaning));
    }
  }
  return join(rows, "\n\n");
}

}  // namespace

std::string help_on_function(std::string_view name) { return rows_with(name, {'('}); }

std::string help_on_value(std::string_view name) { return rows_with(name, {'`', '.'}); }

}  // namespace tspec::lsp
