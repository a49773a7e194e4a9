#include "base/encoding.hpp"

#include <utf8.h>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {

bool is_utf8_text(std::string_view bytes) {
  return bytes.find('\0') == std::string_view::npos && utf8::is_valid(bytes.begin(), bytes.end());
}

std::string why_not_json(std::string_view bytes, std::string_view parser_message) {
  if (trim(bytes).empty()) return "it is empty";
  if (!is_utf8_text(bytes)) return std::string(kNotUtf8);
  if (parser_message.starts_with("[json.exception"))
    parser_message.remove_prefix(parser_message.find(']') + 1);
  return visible_line(clipped(trim(parser_message), 200));
}

}  // namespace tspec
