// Transcripts: commands, each followed by its expected output. A TRANSCRIPT directive, a Markdown
// page and a cram file are all read into these types.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace tspec {

enum class TranscriptFormat { Directive, Markdown, Scrut, Cram };

// A Markdown block that is marked file=NAME.
struct BlockFile {
  Text path;
  std::string text;
};

// One command and what it should print.
struct ExchangeSyntax {
  TranscriptFormat format = TranscriptFormat::Directive;
  Span span;     // from the prompt to the end of the command's last line
  Text command;  // without the prompts
  std::vector<Text> output;
  // In a cram file, this many lines at the end of `output` are cut off from the command by prose.
  std::size_t stray_lines = 0;
  int exit_code = 0;
  Span exit_code_line;          // the `[n]`, if there is one
  std::size_t blank_lines = 0;  // after all that
  // These two come from a scrut block's configuration.
  std::string stream;
  std::optional<Text> timeout;
  std::optional<BlockFile> file;  // takes the place of the command
};

using TranscriptSyntax = std::vector<ExchangeSyntax>;

// A file that is one transcript.
struct TranscriptDocument {
  TranscriptFormat format;  // Markdown or Cram
  TranscriptSyntax exchanges;
};

// The lines of a directive's text, blank ones included, each with its place in the file.
std::vector<Text> text_lines(const Directive& directive);

// Splits `lines` at each `$ `. Reports a first line that is no command.
TranscriptSyntax read_exchanges(std::span<const Text> lines, TranscriptFormat format,
                                Diagnostics& diagnostics);

// The format of a file that is one transcript; nothing for a suite.
std::optional<TranscriptFormat> document_format(const SourceFile& file);

TranscriptSyntax read_markdown(const SourceFile& file, Diagnostics& diagnostics);
TranscriptSyntax read_cram(const SourceFile& file, Diagnostics& diagnostics);

// Each line of the file, without its line end or a byte order mark.
std::vector<Span> file_lines(const SourceFile& file);

}  // namespace tspec
