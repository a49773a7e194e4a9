// The lossless syntax tree of a file: its lines cover every byte.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "grammar/directives.hpp"

namespace tspec {

// A directive's text without indentation and line ends, with a mapping back to source offsets.
class Text {
 public:
  Text() = default;
  // Synthesised text: every span in it maps to `origin`.
  Text(std::string value, Span origin) : value_(std::move(value)), origin_(origin) {}

  // Appends source text, after `newlines` line breaks.
  void append(Span part, std::size_t newlines);

  const std::string& value() const { return value_; }
  bool empty() const { return value_.empty(); }
  Span span(std::size_t begin, std::size_t end) const;
  Span span() const { return span(0, value_.size()); }
  Text slice(std::size_t begin, std::size_t end = std::string::npos) const;

 private:
  struct Anchor {
    std::uint32_t in_value;
    std::uint32_t in_source;
  };

  std::uint32_t source_offset(std::size_t offset) const;

  std::string value_;
  Span origin_;
  std::vector<Anchor> anchors_;
};

struct Directive {
  const DirectiveSpec* spec = nullptr;  // null if the keyword is unknown
  bool escaped = false;                 // written KEYWORD= "..."
  bool broken = false;                  // an error was reported; ignore `text`
  Span keyword;
  Span span;  // from the keyword to the end of its text
  Text text;

  bool is(Keyword wanted) const { return spec && spec->keyword == wanted; }
  bool is_off() const { return text.value() == "off"; }
};

struct Block {
  std::vector<Directive> directives;
};

enum class LineKind { ByteOrderMark, Blanks, Comment, Directive, Continuation };

// One line with its line end. A run of blank lines counts as one.
struct Line {
  LineKind kind;
  Span span;
};

struct SyntaxTree {
  std::vector<Line> lines;
  std::vector<Block> blocks;
};

// Finds what keeps a file from being UTF-8 text with LF or CRLF line ends.
std::optional<Diagnostic> find_non_text(const SourceFile& file);

// Reports syntax errors and recovers from them.
SyntaxTree parse(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace tspec
