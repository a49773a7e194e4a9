// The fenced blocks of a Markdown page that make up its transcript.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "grammar/fenced_blocks.hpp"
#include "grammar/transcript.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

class PageReader {
 public:
  PageReader(const SourceFile& file, Diagnostics& diagnostics)
      : lines_(file_lines(file)), diagnostics_(diagnostics) {}

  void add(const FencedBlock& block) {
    const std::size_t brace = std::min(block.options.find('{'), block.options.size());
    const std::string options = replace_all(block.options.substr(0, brace), ",", " ");
    const std::vector<std::string> words =
        mapped(split_words(options).value_or(std::vector<Word>()), &Word::text);
    if (std::ranges::count(words, "ignore") > 0) return;
    const Span fence = lines_.at(block.line);
    for (const std::string& word : words) {
      if (!word.starts_with("file=")) continue;
      exchanges.push_back(
          {.format = TranscriptFormat::Markdown,
           .span = fence,
           .file = BlockFile{{word.substr(word.find('=') + 1), fence}, block.text}});
      return;
    }
    const bool is_session =
        is_among(block.language, {"shell-session", "shellsession", "sh-session"});
    if (is_session || contains(fence.text(), "```{console}"))
      diagnostics_.add({Code::TakenAsText, fence, "this block does not run",
                        "mark it as `console`, or add `ignore`"});
    if (!is_among(block.language, {"console", "scrut"})) return;
    const bool is_scrut = block.language == "scrut";
    if (is_scrut) refuse_front_matter();
    for (ExchangeSyntax& exchange : read_exchanges(
             lines_of(block), is_scrut ? TranscriptFormat::Scrut : TranscriptFormat::Markdown,
             diagnostics_)) {
      if (is_scrut) configure(exchange, block.options.substr(brace), fence);
      exchanges.push_back(std::move(exchange));
    }
  }

  TranscriptSyntax exchanges;

 private:
  // In a list or a quotation, a line of the block is only the end of the file's line.
  std::vector<Text> lines_of(const FencedBlock& block) const {
    std::vector<std::string_view> texts = split(block.text, "\n");
    texts.pop_back();
    std::vector<Text> lines;
    // Under a fence that is indented by a tab, cmark leaves a part of each line's indentation.
    const std::size_t indent = block.text.find_first_not_of(' ');
    const bool is_indented = indent < block.text.size() && block.text[indent] == '$';
    for (std::string_view text : texts) {
      if (is_indented)
        text.remove_prefix(std::min({indent, text.find_first_not_of(' '), text.size()}));
      Span span = lines_.at(block.line + 1 + lines.size());
      const bool is_as_written = span.text().ends_with(text);
      span.begin = span.end - std::min(text.size(), span.text().size());
      if (is_as_written) {
        lines.emplace_back().append(span, 0);
      } else {
        lines.emplace_back(std::string(text), span);  // it has a part of a tab, as spaces
      }
    }
    return lines;
  }

  void configure(ExchangeSyntax& exchange, std::string_view settings, Span fence) {
    exchange.stream = "stdout";
    if (settings.empty()) return;
    settings = settings.substr(1, settings.rfind('}') - 1);
    for (const std::string_view setting : split(settings, ",")) {
      const std::size_t colon = setting.find(':');
      const std::string_view key = trim(setting.substr(0, colon));
      const std::string value = replace_all(trim(setting.substr(colon + 1)), "\"", "");
      if (key == "timeout") {
        exchange.timeout = Text(value, fence);
      } else if (key == "output_stream" && is_among(value, {"stdout", "stderr", "combined"})) {
        exchange.stream = value;
      } else if (!key.empty()) {
        diagnostics_.add({Code::BadTranscript, fence,
                          fmt::format("tspec has no setting {}", in_quotes(trim(setting), 40)),
                          "a scrut block may have `output_stream` and `timeout`"});
        return;
      }
    }
  }

  // To ignore these would leave out tests, or judge another stream.
  void refuse_front_matter() {
    if (std::exchange(has_read_front_matter_, true) || trim(lines_[0].text()) != "---") return;
    for (const Span& line : std::span(lines_).subspan(1)) {
      if (trim(line.text()) == "---") return;
      const std::string_view key = line.text().substr(0, line.text().find(':'));
      if (!is_among(key, {"append", "prepend", "defaults", "shell"})) continue;
      diagnostics_.add({Code::BadTranscript, line, fmt::format("tspec has no setting `{}`", key),
                        "use SETUP, SOURCE, CLEANUP, ENV or SHELL in the SUITE of project.tspec"});
    }
  }

  std::vector<Span> lines_;
  Diagnostics& diagnostics_;
  bool has_read_front_matter_ = false;
};

}  // namespace

TranscriptSyntax read_markdown(const SourceFile& file, Diagnostics& diagnostics) {
  if (auto fault = find_non_text(file)) {
    diagnostics.add(std::move(*fault));
    return {};
  }
  PageReader reader(file, diagnostics);
  for (const FencedBlock& block : fenced_blocks(file_lines(file), diagnostics)) reader.add(block);
  return std::move(reader.exchanges);
}

}  // namespace tspec
