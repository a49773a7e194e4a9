#include "grammar/fenced_blocks.hpp"

#include <cmark.h>

#include <algorithm>
#include <memory>

#include "base/strings.hpp"

namespace tspec {
namespace {

constexpr std::size_t kMostIndentation = 3;  // of a fence

// Also reads the spellings of Pandoc and MyST: {.console} and {code-block} console.
FencedBlock read_fence_info(std::string_view info) {
  for (const std::string_view start : {"{.", "{code-block}", "{code}"}) {
    if (info.starts_with(start)) info = trim(info.substr(start.size()));
  }
  const auto* end = std::ranges::find_if_not(
      info, [](char c) { return is_name_letter(c) || c == '-' || c == '='; });
  FencedBlock block{{info.begin(), end}, {end, info.end()}};
  if (contains(block.language, "=")) return {"", std::string(info)};
  for (char& c : block.language) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return block;
}

// The backticks or tildes that the line starts with, inside any list or quotation, and what
// follows.
std::pair<std::string_view, std::string_view> split_fence(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line.remove_prefix(std::min(line.find_first_not_of(" \t>:*+-.)0123456789"), line.size()));
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  const std::size_t size = std::min(line.find_first_not_of(line[0]), line.size());
  return {line.substr(0, size), trim(line.substr(size))};
}

bool opens_transcript(std::string_view info) {
  const FencedBlock block = read_fence_info(info);
  return is_among(block.language, {"console", "scrut"}) && !contains(block.options, "ignore") &&
         !contains(info, "`");
}

class FenceFinder {
 public:
  FenceFinder(std::span<const Span> lines, Diagnostics& diagnostics)
      : lines_(lines), diagnostics_(diagnostics) {}

  void visit(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type != CMARK_NODE_CODE_BLOCK && type != CMARK_NODE_HTML_BLOCK) return;
    const std::string_view text = cmark_node_get_literal(node);
    const auto first = static_cast<std::size_t>(cmark_node_get_start_line(node) - 1);
    const auto count = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (type == CMARK_NODE_HTML_BLOCK) {
      if (contains(text, "-->")) account_for(first, first + count);
      return;
    }
    const std::string_view info = cmark_node_get_fence_info(node);
    const auto [fence, rest] = split_fence(lines_[first].text());
    // A block that is only indented has no info, and its first line is a part of its text.
    if (fence.empty() || (info.empty() && !rest.empty())) return;
    const std::size_t closing = first + 1 + count;
    // In MyST, the text of a directive such as {note} is Markdown too.
    const bool holds_markdown = info.starts_with('{') && read_fence_info(info).language.empty();
    account_for(first, holds_markdown ? first + 1 : closing);
    // Without its language, such a line would have closed the block.
    const auto reopens = [own = fence](std::string_view line) {
      line.remove_prefix(std::min({line.find_first_not_of(' '), line.size(), kMostIndentation}));
      return line.starts_with(own) && !trim(line.substr(own.size())).empty() &&
             line.find(own[0], own.size()) != own.size() && !contains(line.substr(own.size()), "`");
    };
    const bool is_closed =
        closing < lines_.size() && split_fence(lines_[closing].text()).first.starts_with(fence);
    if (!is_closed || std::ranges::any_of(split(text, "\n"), reopens)) {
      diagnostics_.add({Code::BadTranscript, lines_[first], "this block is never closed",
                        "end it with a fence like this one"});
      return;
    }
    FencedBlock& block = blocks.emplace_back(read_fence_info(info));
    block.line = first;
    block.text = text;
  }

  void account_for(std::size_t first, std::size_t end) {
    for (; next_ < std::min(first, lines_.size()); ++next_) {
      const std::string_view line = lines_[next_].text();
      if (!opens_transcript(split_fence(line).second) && trim(line) != "``console") continue;
      diagnostics_.add(
          {Code::BadTranscript, lines_[next_],
           "in CommonMark, this opens no block, so it would not be run",
           "indent it less, put an empty line above it, or write `ignore` after its language"});
    }
    next_ = end;
  }

  std::vector<FencedBlock> blocks;

 private:
  std::span<const Span> lines_;
  Diagnostics& diagnostics_;
  std::size_t next_ = 0;  // the first line that is not known to be in a block or a comment
};

}  // namespace

std::vector<FencedBlock> fenced_blocks(std::span<const Span> lines, Diagnostics& diagnostics) {
  // cmark would count a line for each carriage return of \r\r\n.
  const std::string page =
      join(lines, "\n", [](Span line) { return replace_all(line.text(), "\r", " "); });
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(page.data(), page.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> nodes(
      cmark_iter_new(document.get()), cmark_iter_free);
  FenceFinder finder(lines, diagnostics);
  while (cmark_iter_next(nodes.get()) != CMARK_EVENT_DONE)
    finder.visit(cmark_iter_get_node(nodes.get()));
  finder.account_for(lines.size(), lines.size());
  return std::move(finder.blocks);
}

}  // namespace tspec
