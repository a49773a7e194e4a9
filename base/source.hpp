// Source files, and spans that point into them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tspec {

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
inline constexpr int kMaxNesting = 256;
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Both count from 1. A column counts characters, not bytes.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

// Spans point to it, so it cannot be copied or moved.
class SourceFile {
 public:
  SourceFile(std::string name, std::string text);
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  // The path as messages show it.
  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  Position position(std::size_t offset) const;
  // The line around `offset`, without its line end or a byte order mark.
  std::string_view line_at(std::size_t offset) const;

 private:
  std::size_t line_index(std::size_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

// A byte range in a source file. A null `file` means no location.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const { return file->text().substr(begin, end - begin); }
  Position position() const { return file->position(begin); }
  // "path:line:column"
  std::string location() const;

  bool operator==(const Span&) const = default;
};

// A self-contained copy of a span and its source line, which can outlive the SourceFile.
struct Location {
  Location() = default;
  Location(Span span);

  std::string file;
  std::size_t line = 0;  // 0 if there is no location
  std::size_t column = 0;
  std::size_t length = 0;  // in characters, up to the end of the line
  std::string source;      // the line; of a very long one, the part from `source_column` on
  std::size_t source_column = 1;

  explicit operator bool() const { return line > 0; }
  // "path:line:column"
  std::string text() const;

  bool operator==(const Location&) const = default;
};

}  // namespace tspec
