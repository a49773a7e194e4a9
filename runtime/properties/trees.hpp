// The generator of files, folders and links.
#pragma once

#include <string>
#include <vector>

#include "runtime/properties/choices.hpp"

namespace tspec {

struct DrawnEntry {
  std::string path;
  std::string_view kind;  // "file", "folder" or "link"
  std::string content;    // of a link, its target
};

// A folder comes before what is in it, and no link leads out of the tree.
std::vector<DrawnEntry> draw_tree(Choices& choices, std::vector<std::string_view> names,
                                  std::int64_t most, bool has_links);

}  // namespace tspec
