// Lines, blocks and indentation, and the frames that point into them.
#include <gtest/gtest.h>

#include <random>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "grammar/syntax.hpp"

namespace tspec {
namespace {

using Strings = std::vector<std::string>;

// Each block as (KEYWORD<text>...), or the first error as code@line.
std::string meaning(const std::string& text) {
  const SourceFile file("a", text);
  Diagnostics diagnostics;
  const SyntaxTree tree = parse(file, diagnostics);
  if (diagnostics.has_errors()) {
    const Diagnostic first = diagnostics.sorted().at(0);
    return std::string(describe(first.code).name) + "@" +
           std::to_string(first.span.position().line);
  }
  std::string shown;
  for (const Block& block : tree.blocks) {
    shown += "(";
    for (const Directive& each : block.directives) {
      shown += std::string(each.keyword.text()) + "<" + each.text.value() + ">";
    }
    shown += ")";
  }
  return shown;
}

TEST(Lines, MakeBlocksAndContinueDirectives) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", ""},
      {"NAME a\nRUN b\n\n\nNAME c", "(NAME<a>RUN<b>)(NAME<c>)"},
      {"NAME a\n# note\nRUN b # kept", "(NAME<a>RUN<b # kept>)"},
      {"RUN a\n    b\n      c", "(RUN<a\nb\n  c>)"},
      {"RUN a\n  b\n  c", "(RUN<a\nb\nc>)"},
      {"RUN a\n\n\n    b\nTTY", "(RUN<a\n\n\nb>TTY<>)"},
      {"RUN a\n# note\n    # text", "(RUN<a\n# text>)"},
      {"RUN a\n\tb", "(RUN<a\nb>)"},
      {"STDIN\n    a\n  b\n  \tc", "(STDIN<  a\nb\n\tc>)"},
      {"FILE f\n      a\n        b", "(FILE<f\na\n  b>)"},
      {"STDIN=\"a\"", "(STDIN=<\"a\">)"},
      {"RUN a\n    EXPECT b", "(RUN<a\nEXPECT b>)"},
      {"RUN a\n  EXPECT b", "bad-indentation@2"},
      {"EXPECT a\n  b\n   c", "bad-indentation@3"},
      {" RUN a", "bad-indentation@1"},
      {"FILE a\n  text\n EXPECT b", "bad-indentation@3"},
      {"NAME a\n\n  b", "bad-indentation@3"},
      {"run a", "unknown-directive@1"},
      {"RUN", "bad-argument@1"},
      {"TIMEOUT_OK yes", "bad-argument@1"},
      {"NAME= \"a\"", "bad-argument@1"},
      {"NAME a\rRUN b", "not-text@1"},
      {"\nNAME \xff", "not-text@2"},
      {std::string("NAME \0", 6), "not-text@1"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(meaning(text), expected) << text;
}

TEST(Lines, HoldEveryByte) {
  const Strings parts = {"RUN",  "FILE", "STDIN=", "NAME", "x",    "é",  "#",  " ",
                         "    ", "\t",   "\n",     "\n",   "\r\n", "\f", "\"", "\xEF\xBB\xBF"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 30; count > 0; --count) text += parts[random() % parts.size()];
    const SourceFile file("a", text);
    Diagnostics diagnostics;
    std::string rebuilt;
    for (const Line& line : parse(file, diagnostics).lines) rebuilt += line.span.text();
    ASSERT_EQ(rebuilt, text);
  }
}

TEST(Lines, MeanTheSameWhateverAnEditorDidToThem) {
  const Strings lines = {
      "NAME@é", "RUN@a b", "RUN@a\n    b", "STDIN\n  a\n\n    b", "FILE@f\n  a", "TTY", "# note",
      "",       "",        "EXPECT@a\n  b"};
  const Strings ends = {"\n", "\r\n", " \n", "\t \r\n"};
  const Strings gaps = {" ", "\t", "   "};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = 1 + random() % 8; count > 0; --count)
      text += lines[random() % lines.size()] + "\n";
    std::string edited(random() % 2 == 0 ? kByteOrderMark : "");
    for (const char c : text) {
      edited += c == '\n' ? ends[random() % 4] : c == '@' ? gaps[random() % 3] : std::string(1, c);
    }
    if (random() % 2 == 0) edited.pop_back();
    const std::string expected = meaning(replace_all(text, "@", " "));
    ASSERT_FALSE(contains(expected, "@")) << text;
    ASSERT_EQ(meaning(edited), expected) << visible(edited);
  }
}

TEST(Lines, TextRemembersWhereItCameFrom) {
  const SourceFile file("a", "RUN one\r\n# note\r\n\r\n    two three\r\n");
  Diagnostics diagnostics;
  const Text text = parse(file, diagnostics).blocks.at(0).directives.at(0).text;
  const std::size_t at = text.value().find("three");
  EXPECT_EQ(text.span(at, at + 5).location(), "a:4:9");
  EXPECT_EQ(text.slice(1).span(at - 1, at + 4).text(), "three");
}

std::string frame_around(const std::string& text, const std::string& part) {
  const SourceFile file("a", text);
  const auto begin = static_cast<std::uint32_t>(text.find(part));
  return render_frame(Span{&file, begin, begin + static_cast<std::uint32_t>(part.size())}, "here",
                      {{"fix", "one\ntwo"}}, {});
}

TEST(Frames, CountCharactersAndNotBytes) {
  EXPECT_EQ(frame_around("\xEF\xBB\xBFRUN\té ñü z\r\n", "ñü"),
            "  --> a:1:7\n"
            "   |\n"
            " 1 | RUN é ñü z\n"
            "   |       ^^ here\n"
            "   = fix:     one\n"
            "              two\n");
}

TEST(Frames, CutLongLinesBetweenCharactersAndShowControls) {
  std::string wide;
  for (int i = 0; i < 1000; ++i) wide += "日";
  const std::string frame = frame_around(wide + "ab\x1b" + wide, "b\x1b");
  EXPECT_LT(frame.size(), 400);
  EXPECT_TRUE(contains(frame, "日ab\\x1b日")) << frame;
  EXPECT_EQ(split(frame, "\\x").size(), 2) << frame;
}

}  // namespace
}  // namespace tspec
