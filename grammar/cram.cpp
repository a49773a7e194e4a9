// cram's .t files: commands and output are indented by two spaces, and all else is prose.
#include "base/strings.hpp"
#include "grammar/transcript.hpp"

namespace tspec {

TranscriptSyntax read_cram(const SourceFile& file, Diagnostics& diagnostics) {
  if (const auto at = static_cast<std::uint32_t>(file.text().find('\0')); at < file.text().size()) {
    diagnostics.add({Code::NotText,
                     {&file, at, at + 1},
                     "this is a binary file, or UTF-16 text",
                     "save it as UTF-8"});
    return {};
  }
  if (const auto at = static_cast<std::uint32_t>(file.text().find("\r  $ "));
      at < file.text().size()) {
    diagnostics.add({Code::NotText,
                     {&file, at, at + 1},
                     "only a carriage return stands before this command",
                     "save the file with LF line ends"});
    return {};
  }
  const auto without = [](Span line, std::uint32_t columns) {
    return Span{line.file, line.begin + columns, line.end};
  };
  TranscriptSyntax exchanges;
  bool follows_prose = true;
  for (const Span& line : file_lines(file)) {
    const std::string_view text = line.text();
    if (!text.starts_with("  ")) {
      follows_prose = true;
      if (text.starts_with("\t$ ") || text.starts_with(" $ ") || text.starts_with("\u00a0\u00a0$ "))
        diagnostics.add({Code::TakenAsText, line, "this is prose, and does not run",
                         "indent a command by two spaces"});
    } else if (text.starts_with("  $ ")) {
      exchanges.push_back({.format = TranscriptFormat::Cram, .span = without(line, 2)});
      exchanges.back().command.append(without(line, 4), 0);
      follows_prose = false;
    } else if (text.starts_with("  > ") && !follows_prose && exchanges.back().output.empty()) {
      exchanges.back().command.append(without(line, 4), 1);
      exchanges.back().span.end = line.end;
    } else {
      if (exchanges.empty()) exchanges.push_back({TranscriptFormat::Cram, without(line, 2)});
      exchanges.back().output.emplace_back().append(without(line, 2), 0);
      exchanges.back().stray_lines += follows_prose ? 1 : 0;
    }
  }
  return exchanges;
}

}  // namespace tspec
