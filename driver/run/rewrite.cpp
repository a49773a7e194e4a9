#include "driver/run/rewrite.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "grammar/fragments.hpp"
#include "runtime/plan/quantity.hpp"

namespace tspec {
namespace {

constexpr std::string_view kKeyword = "EXPECT_OUTPUT";
constexpr std::string_view kBodyIndent = "  ";

// What the parser makes of a directive; nothing if it has an error.
std::optional<SnapshotText> read_back(std::string text) {
  const SourceFile file("", std::move(text));
  Diagnostics diagnostics;
  const SyntaxTree tree = parse(file, diagnostics);
  if (diagnostics.has_errors()) return std::nullopt;
  const Directive& directive = tree.blocks.at(0).directives.at(0);
  SnapshotText read{{""}};
  for (const Fragment& fragment : directive.escaped ? parse_quoted(directive.text, diagnostics)
                                                    : parse_plain(directive.text)) {
    if (fragment.kind != Fragment::Kind::Placeholder) {
      read.parts.back() += fragment.text;
    } else {
      read.placeholders.push_back(fragment.text);
      read.parts.emplace_back();
    }
  }
  return read;
}

// The lines of the text, with each part spelled by `spell`. All but the last end in `line_end`.
std::vector<std::string> spelled_lines(const SnapshotText& output,
                                       std::string (*spell)(std::string_view),
                                       std::string_view line_end) {
  std::vector<std::string> lines(1);
  for (std::size_t i = 0; i < output.parts.size(); ++i) {
    if (i > 0) lines.back() += "{{" + output.placeholders.at(i - 1) + "}}";
    const auto pieces = split(output.parts[i], "\n");
    for (const std::string_view& piece : pieces) {
      if (&piece != pieces.data()) {
        lines.back() += line_end;
        lines.emplace_back();
      }
      lines.back() += spell(piece);
    }
  }
  return lines;
}

// `body_indent` is empty if the text starts on the keyword's line.
std::string plain_form(const SnapshotText& output, std::string_view body_indent) {
  const std::string indent =
      body_indent.empty() ? std::string(kKeyword.size() + 1, ' ') : std::string(body_indent);
  const std::vector<std::string> lines = spelled_lines(output, write_plain, "");
  std::string text(kKeyword);
  for (const std::string& line : lines) {
    const bool follows_keyword = &line == lines.data() && (body_indent.empty() || line.empty());
    if (!follows_keyword) text += '\n';
    if (!line.empty()) text += (follows_keyword ? " " : indent) + line;
  }
  return text;
}

std::string escaped_form(const SnapshotText& output) {
  std::vector<std::string> lines = spelled_lines(output, write_escapes, "\\n");
  if (lines.size() > 1 && lines.back().empty()) lines.pop_back();
  return std::string(kKeyword) + "= \"" +
         join(lines, "\"\n" + std::string(kKeyword.size() + 2, ' ') + '"') + '"';
}

// The plain form leaves one last newline open. Nothing if it cannot say the rest exactly.
std::optional<std::string> exact_plain_form(SnapshotText output, std::string_view body_indent) {
  if (output.parts.back().ends_with('\n')) output.parts.back().pop_back();
  // Only a text that starts on the next line can start with blanks.
  for (const std::string_view indent : {body_indent, kBodyIndent}) {
    std::string text = plain_form(output, indent);
    if (visible(text) == text && read_back(text) == output) return text;
  }
  return std::nullopt;
}

}  // namespace

std::string rewrite_snapshot(Span directive, const SnapshotText& output) {
  const auto old_lines = split(directive.text(), "\n");
  std::string comments;
  std::string_view body_indent;
  for (const std::string_view line : std::span(old_lines).subspan(1)) {
    if (line.starts_with('#')) {
      comments.append(line.substr(0, line.find_last_not_of('\r') + 1)).append("\n");
    } else if (body_indent.empty() && !trim(line).empty() && trim(old_lines[0]) == kKeyword) {
      body_indent = line.substr(0, line.find_first_not_of(" \t"));
    }
  }
  // An update does not make a check less exact than it was written.
  const bool was_escaped = directive.text().substr(kKeyword.size()).starts_with('=');
  const auto plain = was_escaped ? std::nullopt : exact_plain_form(output, body_indent);
  const std::string text = plain ? *plain : escaped_form(output);

  const std::string_view source = directive.file->text();
  const std::size_t line_end = std::min(source.find('\n', directive.begin), source.rfind('\n'));
  const bool is_crlf =
      line_end != std::string_view::npos && line_end > 0 && source[line_end - 1] == '\r';
  return replace_all(comments + text, "\n", is_crlf ? "\r\n" : "\n");
}

std::optional<std::string> rewrite_threshold(Span directive, const std::string& threshold) {
  constexpr std::size_t kAfterKeyword = std::string_view("SLO").size();
  const auto objective = parse_objective(directive.text().substr(kAfterKeyword));
  if (!objective) return std::nullopt;
  return std::string(directive.text().substr(0, kAfterKeyword + objective->threshold_offset)) +
         threshold;
}

}  // namespace tspec
