// Splits text into words as a shell does, with quotes and backslashes, but expands nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

struct Word {
  std::string text;
  bool has_variable = false;  // holds a $NAME that a shell would have expanded
};

// Nothing if a quote is left open.
std::optional<std::vector<Word>> split_words(std::string_view text);

}  // namespace tspec
