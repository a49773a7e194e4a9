// The grammars inside a directive's text: fragments, words, tables and expressions.
#include <gtest/gtest.h>

#include <random>

#include "base/strings.hpp"
#include "grammar/expression.hpp"
#include "grammar/fragments.hpp"
#include "grammar/table.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

Text text_of(const std::string& value) { return {value, {}}; }

// Placeholders in <>.
std::string shown(const Fragments& fragments) {
  std::string text;
  for (const Fragment& each : fragments) {
    text += each.kind == Fragment::Kind::Placeholder ? "<" + each.text + ">" : each.text;
  }
  return text;
}

TEST(Fragments, OnlyNamesInDoubleBracesArePlaceholders) {
  EXPECT_EQ(shown(parse_plain(text_of("a{{b}}{{c.d}}{{{e}}}"))), "a<b><c.d>{<e>}");
  EXPECT_EQ(shown(parse_plain(text_of(R"({{.Id}} }} {{ a }} {{1}} \{{a}} \n)"))),
            R"({{.Id}} }} {{ a }} {{1}} {{a}} \n)");
}

TEST(Fragments, TheEscapedFormGivesExactBytes) {
  Diagnostics diagnostics;
  EXPECT_EQ(shown(parse_quoted(text_of(R"("\t\r\n\xff\u00e9\"\\" "\d{{a}}")"), diagnostics)),
            "\t\r\n\xff"
            "é\"\\\\d<a>");
  EXPECT_FALSE(diagnostics.has_errors());
  for (const std::string wrong : {R"("\x1")", R"("\ud800")", R"("open)", "bare", R"("a" b)"}) {
    Diagnostics found;
    parse_quoted(text_of(wrong), found);
    EXPECT_TRUE(found.has_errors()) << wrong;
  }
}

TEST(Fragments, WrittenTextReadsBackExactly) {
  const std::vector<std::string> parts = {"{",  "{{",   "}}", "a", "\\",     "\"",
                                          "\n", "\xff", "é",  " ", "\u202f", std::string(1, '\0')};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes;
    for (auto count = random() % 8; count > 0; --count) bytes += parts[random() % parts.size()];
    Diagnostics diagnostics;
    ASSERT_EQ(shown(parse_escapes(text_of(write_escapes(bytes)), diagnostics)), bytes);
    ASSERT_EQ(shown(parse_plain(text_of(write_plain(bytes)))), bytes);
  }
}

TEST(Words, SplitAsAShellDoes) {
  const auto words = split_words("a\\ b 'c \"'\"\\\"\\d\" '' \\\n $X '$X'").value();
  std::string text;
  for (const Word& word : words) text += "<" + word.text + (word.has_variable ? ">!" : ">");
  EXPECT_EQ(text, R"(<a b><c ""\d><><$X>!<$X>)");
  EXPECT_FALSE(split_words("a 'b"));
  EXPECT_FALSE(split_words("\"a\\\""));
}

std::string cells(const std::string& table) {
  const SourceFile file("a", table);
  Text written;
  written.append({&file, 0, static_cast<std::uint32_t>(table.size())}, 0);
  std::string text;
  for (const Row& row : parse_table(written)) {
    for (const Cell& cell : row.cells) text += "<" + cell.text + ">";
    text += ";";
  }
  return text;
}

TEST(Tables, SplitAtBars) {
  EXPECT_EQ(cells("a | b\n\n1 \\| 2 |\n | \\d"), "<a><b>;<1 | 2><>;<><\\d>;");
  EXPECT_EQ(cells("| a | b |\n|---|:---|\n| | 2 |"), "<a><b>;<><2>;");
  EXPECT_EQ(cells("a\n---"), "<a>;<--->;");
}

std::string tree_of(const Expr& node) {
  if (node.children.empty()) return node.is(Expr::Kind::Absent) ? "_" : node.text;
  std::vector<std::string> parts;
  if (!node.text.empty()) parts.push_back(node.text);
  for (const Expr& child : node.children) parts.push_back(tree_of(child));
  return "(" + join(parts, " ") + ")";
}

// The tree, or the error's message and fix.
std::string read(const std::string& text, Form form = Form::Expression) {
  Diagnostics diagnostics;
  const auto tree = parse_expression(form, text_of(text), diagnostics);
  if (tree) return tree_of(*tree);
  return diagnostics.sorted().at(0).message + ": " + diagnostics.sorted().at(0).fix;
}

TEST(ExpressionSyntax, BindsAsPythonDoes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1 - 2 - 3 * -4 // 5", "(- (- 1 2) (// (* 3 (- 4)) 5))"},
      {"a or not b == c and d", "(or a (and (not (b (== c))) d))"},
      {"a < b <= c not in d", "(a (< b) (<= c) (not in d))"},
      {"a if b else c if d else e", "(a b (c d e))"},
      {"-a.b[1:](c, d: 2,)", "(- (((b a) 1 _) c (d 2)))"},
      {"[a for a in b\n if c]", "(a (a b) (c))"},
      {"{a: 1.5ms, b: r'\\d'}", "((a 1.5ms) (b r'\\d'))"},
      {"notes + {{iffy.in}}", "(+ notes (in iffy))"},
      {"a && b", "expected an operator or the end: write `and`"},
      {"a = b", "expected an operator or the end: compare with `==`"},
      {"'a", "expected a closing quote: write a closing quote here; text goes in quotes"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(read(text), expected);
}

TEST(ExpressionSyntax, ReadsDefinitionsAndOptions) {
  EXPECT_EQ(read("f(a: list[T], b: int = 1) -> T = a", Form::Function),
            "(f T a (a (list T) _) (b int 1))");
  EXPECT_EQ(read("a: int = 1", Form::Binding), "(a int 1)");
  EXPECT_EQ(read("a in b", Form::Iteration), "(a _ b)");
  EXPECT_EQ(read("P = {x: int}", Form::TypeName), "(P ((x int)) _)");
  EXPECT_EQ(read("a=b-c d=\"e\" if f", Form::Options), "((a b-c) (d \"e\") (f))");
}

TEST(ExpressionSyntax, Nests256DeepAndNoDeeper) {
  const std::vector<std::pair<std::string, std::string>> nests = {
      {"(", ")"}, {"[", "]"},   {"f(", ")"},         {"a[", "]"},
      {"-", ""},  {"not ", ""}, {"1 if a else ", ""}};
  for (const auto& [open, close] : nests) {
    for (const int depth : {256, 257, 100'000}) {
      std::string text;
      for (int i = 0; i < depth; ++i) text += open;
      text += "1";
      for (int i = 0; i < depth; ++i) text += close;
      EXPECT_EQ(contains(read(text), "nested more than 256"), depth > 256) << open << depth;
    }
  }
}

}  // namespace
}  // namespace tspec
