// Reads and checks any bytes as a Markdown page and as a cram file.
#include <algorithm>

#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "grammar/transcript.hpp"

namespace tspec::fuzz {
namespace {

void require_in_order(const TranscriptSyntax& exchanges, std::size_t size) {
  std::size_t end = 0;
  for (const ExchangeSyntax& exchange : exchanges) {
    if (exchange.file) continue;
    require(end <= exchange.span.begin && exchange.span.end <= size,
            "commands lie in the file, in order", exchange.command.value());
    end = exchange.span.end;
  }
}

void check_page(const std::string& name, std::string_view input) {
  const MemoryDisk disk({{name, std::string(input)}});
  CheckRequest request = disk.request();
  request.suites = {request.root / name};
  Diagnostics diagnostics;
  const auto program = tspec::check(request, disk, diagnostics);
  require_presentable(diagnostics);
  if (diagnostics.has_errors()) return;
  for (const auto& unit : program->units) {
    const auto format = document_format(*unit.source);
    if (!format) continue;
    const bool is_cram = format == TranscriptFormat::Cram;
    const TranscriptSyntax exchanges =
        is_cram ? read_cram(*unit.source, diagnostics) : read_markdown(*unit.source, diagnostics);
    require_in_order(exchanges, unit.source->text().size());
    const auto prompts = std::ranges::count_if(
        file_lines(*unit.source), [](Span line) { return line.text().starts_with("  $ "); });
    require(!is_cram || std::ssize(exchanges) >= prompts, "no command of a cram file is lost");
  }
}

}  // namespace

void pages(std::string_view input) {
  check_page("a.md", input);
  check_page("a.t", input);
}

}  // namespace tspec::fuzz
