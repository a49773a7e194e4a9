#include "grammar/transcript.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/strings.hpp"

namespace tspec {
namespace {

bool has_prompt(const Text& line, char sign) {
  const std::string& text = line.value();
  return text.starts_with(sign) && (text.size() == 1 || text[1] == ' ');
}

// Pages often leave the `> ` out after a backslash.
bool goes_on(std::string_view command) {
  return (command.size() - (command.find_last_not_of('\\') + 1)) % 2 == 1;
}

// `[0]` is more likely a list that the program prints.
std::optional<int> exit_code_in(std::string_view line, TranscriptFormat format) {
  if (!line.starts_with('[') || !line.ends_with(']')) return std::nullopt;
  const std::string_view digits = line.substr(1, line.size() - 2);
  std::uint8_t code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code);
  const bool is_code = error == std::errc{} && end == digits.end() &&
                       (digits[0] != '0' || format == TranscriptFormat::Scrut);
  return is_code ? std::optional<int>(code) : std::nullopt;
}

void read_ending(ExchangeSyntax& exchange) {
  std::vector<Text>& output = exchange.output;
  for (; !output.empty() && trim(output.back().value()).empty(); output.pop_back())
    ++exchange.blank_lines;
  const auto code = output.empty() ? std::nullopt
                                   : exit_code_in(trim_end(output.back().value()), exchange.format);
  if (!code) return;
  exchange.exit_code = *code;
  exchange.exit_code_line = output.back().span();
  exchange.blank_lines = 0;
  output.pop_back();
}

// The end of the first line after `offset` that is no comment.
std::uint32_t end_of_next_line(std::string_view source, std::size_t offset) {
  do {
    offset = source.find('\n', offset) + 1;
  } while (source[offset] == '#');
  return source.find_first_of("\r\n", offset);
}

}  // namespace

std::vector<Text> text_lines(const Directive& directive) {
  std::vector<Text> lines;
  const std::string& text = directive.text.value();
  const SourceFile* file = directive.span.file;
  std::uint32_t previous_end = directive.keyword.end;
  if (text.empty()) return lines;
  for (const std::string_view line : split(text, "\n")) {
    const std::size_t begin = line.data() - text.data();
    if (line.empty()) {
      previous_end = end_of_next_line(file->text(), previous_end);
      lines.emplace_back("", Span{file, previous_end, previous_end});
    } else {
      lines.emplace_back().append(directive.text.span(begin, begin + line.size()), 0);
      previous_end = lines.back().span().end;
    }
  }
  return lines;
}

TranscriptSyntax read_exchanges(std::span<const Text> lines, TranscriptFormat format,
                                Diagnostics& diagnostics) {
  TranscriptSyntax exchanges;
  for (const Text& line : lines) {
    if (has_prompt(line, '$')) {
      exchanges.push_back({.format = format, .span = line.span()});
      exchanges.back().command.append(line.span(2, line.value().size() + 2), 0);
    } else if (exchanges.empty()) {
      const bool is_comment = format == TranscriptFormat::Scrut && line.value().starts_with('#');
      if (is_comment || trim(line.value()).empty()) continue;
      diagnostics.add({Code::BadTranscript, line.span(), "this line follows no command",
                       format == TranscriptFormat::Directive
                           ? "start with `$ ` and a command, indented no further than any output"
                           : "start the block with `$ ` and a command, or write `ignore` after its "
                             "language"});
      return {};
    } else if (exchanges.back().output.empty() &&
               (has_prompt(line, '>') || goes_on(exchanges.back().command.value()))) {
      exchanges.back().command.append(
          line.span(has_prompt(line, '>') ? 2 : 0, line.value().size() + 2), 1);
      exchanges.back().span.end = line.span().end;
    } else {
      exchanges.back().output.push_back(line);
    }
  }
  std::ranges::for_each(exchanges, read_ending);
  return exchanges;
}

std::vector<Span> file_lines(const SourceFile& file) {
  std::string_view text = file.text();
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::vector<std::string_view> lines = split(text, "\n");
  std::vector<Span> spans;
  spans.reserve(lines.size());
  for (const std::string_view line : lines) {
    const auto begin = static_cast<std::uint32_t>(line.data() - file.text().data());
    const auto size = static_cast<std::uint32_t>(line.size()) - (line.ends_with('\r') ? 1 : 0);
    spans.push_back({&file, begin, begin + size});
  }
  return spans;
}

// A suite may also be named *.t.
std::optional<TranscriptFormat> document_format(const SourceFile& file) {
  const std::string extension = std::filesystem::path(file.name()).extension();
  if (is_among(extension, {".md", ".markdown", ".MD"})) return TranscriptFormat::Markdown;
  if (extension != ".t") return std::nullopt;
  std::optional<bool> starts_with_directive;
  bool has_command = false;
  for (const Span& span : file_lines(file)) {
    const std::string_view line = span.text();
    const std::string_view word = line.substr(0, line.find_first_of(" \t="));
    if (is_among(word, {"NAME", "PROPERTY"})) return std::nullopt;
    has_command |= line.starts_with("  $ ");
    if (!starts_with_directive && !trim(line).empty() && !line.starts_with('#'))
      starts_with_directive = find_directive(word) != nullptr;
  }
  if (!has_command && starts_with_directive.value_or(true)) return std::nullopt;
  return TranscriptFormat::Cram;
}

}  // namespace tspec
