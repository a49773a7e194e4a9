// Keeps what was last made of a text, since a comprehension may search one output many times.
#pragma once

#include <string>
#include <string_view>

namespace tspec {

class LastResult {
 public:
  template <typename Make>
  std::string_view of(std::string_view text, const Make& make) {
    if (text != text_) {
      result_ = make(text);
      text_ = text;
    }
    return result_;
  }

 private:
  std::string text_;
  std::string result_;
};

}  // namespace tspec
