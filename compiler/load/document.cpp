// A Markdown or cram file becomes a suite with one test, which is named after its extension.
#include <algorithm>

#include "compiler/load/unit.hpp"

namespace tspec {

void read_document(Unit& unit, TranscriptFormat format, Diagnostics& diagnostics) {
  const SourceFile& file = *unit.source;
  const bool is_cram = format == TranscriptFormat::Cram;
  const TranscriptSyntax& exchanges =
      unit.document
          .emplace(TranscriptDocument{
              format, is_cram ? read_cram(file, diagnostics) : read_markdown(file, diagnostics)})
          .exchanges;
  const auto command =
      std::ranges::find_if(exchanges, [](const ExchangeSyntax& each) { return !each.file; });
  if (command == exchanges.end() && (!is_cram || diagnostics.has_errors())) return;

  const Span start = command == exchanges.end() ? Span{&file, 0, 0} : command->span;
  std::vector<Directive>& directives = unit.tree.blocks.emplace_back().directives;
  for (const auto& [keyword, text] :
       {std::pair("NAME", unit.path.extension().string().substr(1)), {"TRANSCRIPT", ""}})
    directives.push_back(
        {.spec = find_directive(keyword), .keyword = start, .span = start, .text = {text, start}});
  sort_blocks(unit, diagnostics);
  unit.tests.at(0).document = &*unit.document;
}

}  // namespace tspec
