#include "base/visible.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>

#include "base/secrets.hpp"
#include "base/strings.hpp"

namespace tspec {
namespace {

// C1 controls, the no-break space, zero-width and direction marks, and what XML forbids.
bool is_hidden(char32_t c) {
  return c <= 0xA0 || c == 0x200B || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202F) ||
         (c >= 0x2060 && c <= 0x2069) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

void append_ascii(std::string& out, char c, std::string_view also_escaped) {
  const bool is_control = (c < ' ' && c != '\n' && c != '\t') || c == '\x7f';
  if (!is_control && also_escaped.find(c) == std::string_view::npos) {
    out += c;
    return;
  }
  switch (c) {
    case '\n': out += "\\n"; break;
    case '\t': out += "\\t"; break;
    case '\r': out += "\\r"; break;
    case '"': out += "\\\""; break;
    case '\\': out += "\\\\"; break;
    default: out += fmt::format("\\x{:02x}", static_cast<int>(c));
  }
}

std::string escape(std::string_view bytes, std::string_view also_escaped) {
  std::string out;
  out.reserve(bytes.size());
  const auto* at = bytes.begin();
  while (at != bytes.end()) {
    const auto* const valid_end = utf8::find_invalid(at, bytes.end());
    while (at != valid_end) {
      const auto* const start = at;
      const char32_t c = utf8::unchecked::next(at);
      if (c < 0x80) {
        append_ascii(out, *start, also_escaped);
      } else if (is_hidden(c)) {
        out += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
      } else {
        out.append(start, at);
      }
    }
    if (at != bytes.end()) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
  }
  return out;
}

}  // namespace

std::string visible(std::string_view bytes) { return escape(without_secrets(bytes), ""); }

std::string visible_line(std::string_view bytes) { return escape(without_secrets(bytes), "\n\t"); }

std::string in_quotes(std::string_view bytes, std::size_t limit) {
  return string_literal(without_secrets(first_bytes(bytes, limit))) +
         (bytes.size() > limit ? "..." : "");
}

std::string string_literal(std::string_view bytes) { return '"' + escape(bytes, "\n\t\"\\") + '"'; }

std::string without_ci_markers(std::string text, std::string_view hash) {
  if (!contains(text, "##")) return text;
  for (const std::string_view service : {"", "vso", "teamcity"})
    text = replace_all(text, fmt::format("##{}[", service), fmt::format("#{}{}[", hash, service));
  return text;
}

std::string_view first_bytes(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return text;
  if (const auto secret = secret_across(text, limit)) limit = secret->begin;
  for (int i = 0; i < 3 && limit > 0 && continues_character(text[limit]); ++i) --limit;
  return text.substr(0, limit);
}

std::string_view last_bytes(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return text;
  const auto secret = secret_across(text, text.size() - limit);
  text.remove_prefix(secret ? secret->end : text.size() - limit);
  for (int i = 0; i < 3 && !text.empty() && continues_character(text[0]); ++i) {
    text.remove_prefix(1);
  }
  return text;
}

std::string clipped(std::string_view text, std::size_t limit) {
  return std::string(first_bytes(text, limit)) + (text.size() > limit ? "..." : "");
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

bool names_terminal_control(std::string_view source) {
  const auto has_any = [](std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
  };
  return has_any(replace_all(source, R"(\\)", ""), {R"(\e)", R"(\a)", R"(\r)"}) ||
         has_any(source, {"\x1b", R"(\x1b)", R"(\x1B)", R"(\x1f)", R"(\x1F)", R"(\033)", R"(\u001)",
                          R"(\x07)", R"(\x08)", R"(\x0d)", R"(\x0D)"});
}

}  // namespace tspec
