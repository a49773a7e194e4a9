#include "tools/reports/markup.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/frame.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::reports {
namespace {

constexpr std::array<std::pair<Colour, std::string_view>, 6> kClasses = {
    {{Colour::Red, "red"},
     {Colour::Green, "green"},
     {Colour::Yellow, "yellow"},
     {Colour::Blue, "blue"},
     {Colour::Bold, "bold"},
     {Colour::Dim, "dim"}}};

std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    switch (byte) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += byte;
    }
  }
  return without_ci_markers(std::move(html), "&#35;");
}

}  // namespace

std::string as_html(std::string_view bytes) { return escaped(visible_line(bytes)); }

// A test's own escape characters were made visible, so every one that is left is the palette's.
std::string as_html_block(std::string_view painted) {
  if (painted.empty()) return "";
  std::string html = escaped(painted);
  for (const auto& [colour, name] : kClasses) {
    const std::string sample = Palette{true}.paint(colour, "|");
    const std::vector<std::string_view> codes = split(sample, "|");
    html = replace_all(html, codes.front(), fmt::format(R"(<span class="{}">)", name));
    html = replace_all(html, codes.back(), "</span>");
  }
  return "<pre>" + html + "</pre>";
}

}  // namespace tspec::reports
