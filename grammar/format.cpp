#include "grammar/format.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "grammar/syntax.hpp"

namespace tspec {
namespace {

constexpr std::size_t kBodyIndent = 2;

using Lines = std::vector<std::string>;

// Unlike trim_end, it drops only what the parser does.
std::string_view without_ending(const Line& line) {
  const std::string_view text = line.span.text();
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string_view indentation(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

// Indentation means nothing in an expression, so there it may show the structure instead: under a
// line that ends in `=` or an open bracket, and wherever it has several depths.
bool has_own_layout(const Directive& directive, const std::vector<std::string_view>& written) {
  const Argument argument = directive.spec->argument;
  if (argument != Argument::Code && argument != Argument::OptionalCode) return false;
  if (directive.is(Keyword::TABLE) || directive.is(Keyword::FEATURE)) return false;
  return contains("=([{", written[0].substr(written[0].size() - 1)) ||
         std::ranges::any_of(std::span(written).subspan(1), [&](std::string_view line) {
           return indentation(line) != indentation(written[1]);
         });
}

Lines lines_of_text(const Directive& directive) {
  if (directive.is(Keyword::TABLE)) return format_table(directive.text);
  Lines lines;
  for (const std::string_view line : split(directive.text.value(), "\n")) {
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

// One line for each that is `written`: the keyword's, then the indented ones.
Lines format_directive(const Directive& directive, const std::vector<std::string_view>& written) {
  const std::string keyword(directive.keyword.text());
  const bool is_bare = written[0] == keyword;
  Lines lines = lines_of_text(directive);
  if (is_bare) {
    lines.insert(lines.begin(), keyword);
  } else {
    lines[0].replace(0, indentation(lines[0]).size(), keyword + " ");
  }
  const bool is_body = is_bare || directive.spec->argument == Argument::Fixture;
  const bool is_kept = !is_body && has_own_layout(directive, written);
  const std::string indent(is_body ? kBodyIndent : keyword.size() + 1, ' ');
  for (std::size_t i = 1; i < lines.size(); ++i)
    lines[i] = is_kept ? std::string(written[i]) : indent + lines[i];
  return lines;
}

class Writer {
 public:
  // The first line's end stands for the whole file's.
  explicit Writer(std::string_view original)
      : line_end_(original.substr(0, original.find('\n') + 1).ends_with("\r\n") ? "\r\n" : "\n") {}

  std::string write(const SyntaxTree& tree) && {
    std::span<const Line> rest = tree.lines;
    for (const Block& block : tree.blocks) {
      for (const Directive& directive : block.directives) {
        between_directives(take(rest, directive.span.begin));
        directive_lines(directive, take(rest, directive.span.end));
      }
    }
    between_directives(rest);
    return std::move(text_);
  }

 private:
  // Removes the lines that start before `offset`, and gives them.
  static std::span<const Line> take(std::span<const Line>& lines, std::size_t offset) {
    std::size_t count = 0;
    while (count < lines.size() && lines[count].span.begin < offset) ++count;
    return std::exchange(lines, lines.subspan(count)).first(count);
  }

  void add(std::string_view line) {
    if (std::exchange(owes_blank_line_, false) && has_lines_) text_ += line_end_;
    text_.append(line).append(line_end_);
    has_lines_ = true;
  }

  void between_directives(std::span<const Line> lines) {
    for (const Line& line : lines) {
      if (line.kind == LineKind::ByteOrderMark) text_ += kByteOrderMark;
      if (line.kind == LineKind::Comment) add(without_ending(line));
      if (line.kind == LineKind::Blanks) owes_blank_line_ = true;
    }
  }

  void directive_lines(const Directive& directive, std::span<const Line> lines) {
    std::vector<std::string_view> written;
    for (const Line& line : lines) {
      if (line.kind != LineKind::Comment && line.kind != LineKind::Blanks)
        written.push_back(without_ending(line));
    }
    const Lines formatted = format_directive(directive, written);
    auto next = formatted.begin();
    for (const Line& line : lines) {
      if (line.kind != LineKind::Blanks) {
        add(line.kind == LineKind::Comment ? without_ending(line) : *next++);
        continue;
      }
      // Here each blank line is part of the text.
      for (auto count = std::ranges::count(line.span.text(), '\n'); count > 0; --count) add("");
    }
  }

  std::string_view line_end_;
  std::string text_;
  bool has_lines_ = false;
  bool owes_blank_line_ = false;
};

}  // namespace

std::optional<std::string> format_source(const SourceFile& file, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.errors_seen();
  const SyntaxTree tree = parse(file, diagnostics);
  if (diagnostics.errors_seen() != errors) return std::nullopt;
  std::string text = Writer(file.text()).write(tree);
  if (text.size() <= kMaxFileBytes) return text;
  diagnostics.add({Code::FileTooLarge,
                   {},
                   file.name() + " would be over 64 MB once formatted",
                   "split it, or move expected output into files"});
  return std::nullopt;
}

std::optional<std::string> format_safely(const SourceFile& file, Diagnostics& diagnostics) {
  std::optional<std::string> text = format_source(file, diagnostics);
  if (!text || *text == file.text() || same_meaning(file.text(), *text)) return text;
  throw std::logic_error("formatting would change what " + file.name() +
                         " means; that is a bug in tspec");
}

}  // namespace tspec
