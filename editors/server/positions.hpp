// Converts offsets to LSP positions (line and character, both from 0) and paths to URIs, and back.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tspec::lsp {

// What a `character` counts.
enum class Encoding { Utf8, Utf16, Utf32 };

struct Point {
  std::size_t line = 0;
  std::size_t character = 0;
};

struct Range {
  Point start;
  Point end;
};

struct Location {
  std::string uri;
  Range range;
};

// The text must outlive it.
class Positions {
 public:
  // The first `hidden` bytes are a byte order mark that the editor does not show.
  Positions(std::string_view text, Encoding encoding, std::size_t hidden = 0);

  Point point(std::size_t offset) const;
  Range range(std::size_t begin, std::size_t end) const { return {point(begin), point(end)}; }
  // A point past the end of its line, or of the text, is clamped.
  std::size_t offset(Point point) const;

 private:
  std::string_view line(std::size_t index) const;
  std::size_t units(char byte) const;

  std::string_view text_;
  Encoding encoding_;
  std::vector<std::size_t> line_starts_;
};

// Nothing for another scheme or host.
std::optional<std::filesystem::path> path_of(std::string_view uri);

std::string uri_of(const std::filesystem::path& path);

}  // namespace tspec::lsp
