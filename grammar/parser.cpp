// The PEGTL grammar of lines and blocks.
#include <utf8.h>

#include <algorithm>
#include <optional>
#include <tao/pegtl.hpp>

#include "grammar/directive_reader.hpp"
#include "grammar/syntax.hpp"

namespace tspec {
namespace {

namespace rules {
using namespace tao::pegtl;

struct Blank : one<' ', '\t'> {};
struct LineEnd : seq<star<one<' ', '\t', '\r'>>, sor<one<'\n'>, eof>> {};
struct Word : plus<not_one<' ', '\t', '\r', '\n'>> {};
struct Content : list<Word, plus<Blank>> {};

struct KeywordText : sor<seq<plus<sor<upper, one<'_'>>>, one<'='>>, Word> {};
struct FirstText : Content {};
struct IndentedText : seq<plus<Blank>, Content> {};

struct Mark : tao::pegtl::utf8::bom {};
struct BlankLines : plus<not_at<eof>, LineEnd> {};
struct CommentLine : seq<one<'#'>, until<sor<one<'\n'>, eof>>> {};
struct ContinuationLine : seq<IndentedText, LineEnd> {};
struct DirectiveLine : seq<KeywordText, opt<star<Blank>, FirstText>, LineEnd> {};
struct File : seq<opt<Mark>, star<sor<BlankLines, CommentLine, ContinuationLine, DirectiveLine>>> {
};
}  // namespace rules

// Gathers lines into directives, and directives into blocks.
class TreeBuilder {
 public:
  TreeBuilder(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics) {}

  Span span(const char* begin, const char* end) const {
    const char* start = file_.text().data();
    return {&file_, static_cast<std::uint32_t>(begin - start),
            static_cast<std::uint32_t>(end - start)};
  }

  // Returns false to stop reading a file that is plainly no suite.
  bool line(LineKind kind, Span whole) {
    tree_.lines.push_back({kind, whole});
    if (kind == LineKind::Blanks) blank_lines_ += std::ranges::count(whole.text(), '\n');
    return !diagnostics_.has_errors() || !diagnostics_.is_full(&file_);
  }

  void keyword(Span word) {
    close_directive();
    if (blank_lines_ > 0 || tree_.blocks.empty()) tree_.blocks.emplace_back();
    blank_lines_ = 0;
    open_ = DirectiveLines{word, {&file_, word.end, word.end}};
  }

  void first_text(Span text) { open_->text = text; }

  void indented_text(Span text) {
    if (!open_) {
      diagnostics_.add({Code::BadIndentation, text, "this indented line continues nothing",
                        "start directives and comments in column 1"});
      return;
    }
    open_->continuations.push_back({text, std::exchange(blank_lines_, 0)});
  }

  SyntaxTree finish() {
    close_directive();
    return std::move(tree_);
  }

 private:
  void close_directive() {
    if (open_) tree_.blocks.back().directives.push_back(read_directive(*open_, diagnostics_));
    open_.reset();
  }

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  SyntaxTree tree_;
  std::optional<DirectiveLines> open_;
  std::size_t blank_lines_ = 0;
};

struct GiveUp {};

template <LineKind Kind>
struct AddLine {
  static void apply(const auto& input, TreeBuilder& builder) {
    if (!builder.line(Kind, builder.span(input.begin(), input.end()))) throw GiveUp{};
  }
};

template <void (TreeBuilder::*Take)(Span)>
struct AddPart {
  static void apply(const auto& input, TreeBuilder& builder) {
    (builder.*Take)(builder.span(input.begin(), input.end()));
  }
};

// clang-format off
template <typename Rule> struct Action : tao::pegtl::nothing<Rule> {};
template <> struct Action<rules::Mark> : AddLine<LineKind::ByteOrderMark> {};
template <> struct Action<rules::BlankLines> : AddLine<LineKind::Blanks> {};
template <> struct Action<rules::CommentLine> : AddLine<LineKind::Comment> {};
template <> struct Action<rules::ContinuationLine> : AddLine<LineKind::Continuation> {};
template <> struct Action<rules::DirectiveLine> : AddLine<LineKind::Directive> {};
template <> struct Action<rules::KeywordText> : AddPart<&TreeBuilder::keyword> {};
template <> struct Action<rules::FirstText> : AddPart<&TreeBuilder::first_text> {};
template <> struct Action<rules::IndentedText> : AddPart<&TreeBuilder::indented_text> {};
// clang-format on

}  // namespace

// What passes this check, the grammar reads to its end.
std::optional<Diagnostic> find_non_text(const SourceFile& file) {
  const std::string_view text = file.text();
  const auto fault = [&](std::size_t at, const char* message, const char* fix) {
    const auto offset = static_cast<std::uint32_t>(at);
    return Diagnostic{Code::NotText, {&file, offset, offset + 1}, message, fix};
  };
  if (const auto at = text.find('\0'); at != std::string_view::npos) {
    return fault(at, "this is a binary file, or UTF-16 text", "save it as UTF-8");
  }
  if (const auto* at = utf8::find_invalid(text.begin(), text.end()); at != text.end()) {
    return fault(at - text.begin(), "this is not UTF-8 text", "save the file as UTF-8");
  }
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at)) {
    const std::size_t start = std::exchange(at, text.find_first_not_of(" \t\r", at));
    if (at != std::string_view::npos && text[at] != '\n') {
      return fault(start, "a carriage return stands inside this line",
                   "save the file with LF or CRLF line ends");
    }
  }
  return std::nullopt;
}

SyntaxTree parse(const SourceFile& file, Diagnostics& diagnostics) {
  if (auto fault = find_non_text(file)) {
    diagnostics.add(std::move(*fault));
    return {};
  }
  TreeBuilder builder(file, diagnostics);
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(file.text(), "");
  try {
    tao::pegtl::parse<rules::File, Action>(input, builder);
  } catch (const GiveUp&) {
    return {};
  }
  return builder.finish();
}

}  // namespace tspec
