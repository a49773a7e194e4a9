// Changes to a text, collected by their offsets and applied together.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/shell/syntax.hpp"

namespace tspec::bash {

class Edits {
 public:
  // Ranges must not overlap. Insertions at one offset keep their order, and come before a
  // replacement that starts there.
  void replace(Range range, std::string text) {
    edits_.push_back({range, std::move(text), edits_.size()});
  }

  // An insertion whose text is known only later.
  std::size_t reserve(std::size_t offset) {
    replace({offset, offset}, "");
    return edits_.size() - 1;
  }
  std::string& text_of(std::size_t reserved) { return edits_[reserved].text; }

  std::string applied_to(std::string_view original) {
    std::ranges::sort(edits_, {}, [](const Edit& edit) {
      return std::tuple(edit.range.begin, edit.range.end, edit.order);
    });
    std::string text;
    std::size_t done = 0;
    for (const Edit& edit : edits_) {
      text.append(original, done, edit.range.begin - done).append(edit.text);
      done = edit.range.end;
    }
    return text.append(original, done);
  }

 private:
  struct Edit {
    Range range;
    std::string text;
    std::size_t order;
  };

  std::vector<Edit> edits_;
};

}  // namespace tspec::bash
