// The formatter on generated files, and the comparison that guards it.
#include "grammar/format.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/strings.hpp"

namespace tspec {
namespace {

std::optional<std::string> formatted(const std::string& text) {
  Diagnostics diagnostics;
  return format_source(SourceFile("", text), diagnostics);
}

std::vector<std::string_view> comments(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> found;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with('#')) found.push_back(trim_end(line));
  }
  return found;
}

std::string untidy_file(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[random() % choices.size()]);
  };
  const auto text = [&] {
    std::string made = pick({"a", "|", "---", "日本", "# x", "\f", ":---:"});
    while (random() % 4 != 0)
      made += pick({"|", "|", " | ", "\\|", "\\", " ", "\t", "---", "b", "=", "[", "\f"});
    return made;
  };
  const auto blanks = [&] { return pick({" ", "  ", "  ", "    ", "\t", " \t ", "         "}); };
  const auto ending = [&] {
    return pick({"\n", "\n", "\r\n", " \n", "\n\n", "\n \n\n", "\n# c \n"});
  };

  std::string file = pick({"", "", "\n", kByteOrderMark, "# top\n"});
  do {
    file += pick({"TABLE", "TABLE", "RUN", "STDIN", "STDIN=", "FILE", "ASSERT", "FN", "ENV"});
    if (random() % 3 != 0) file += blanks() + text();
    file += ending();
    while (random() % 3 != 0) file += blanks() + text() + ending();
  } while (random() % 2 == 0);
  if (random() % 4 == 0) file.pop_back();
  return file;
}

TEST(Format, KeepsMeaningAndCommentsAndIsIdempotent) {
  std::mt19937 random(1);
  int changed = 0;
  for (int round = 0; round < 30'000; ++round) {
    const std::string file = untidy_file(random);
    const std::optional<std::string> once = formatted(file);
    if (!once) continue;
    changed += *once != file ? 1 : 0;
    ASSERT_TRUE(same_meaning(file, *once)) << file << "\nbecame\n" << *once;
    ASSERT_EQ(comments(file), comments(*once)) << file;
    ASSERT_EQ(formatted(*once), once) << file;
  }
  EXPECT_GT(changed, 10'000);
}

TEST(SameMeaning, IgnoresLayout) {
  EXPECT_TRUE(same_meaning("RUN  a\r\n b", "# c\nRUN a\n    b\n\n"));
  EXPECT_TRUE(same_meaning("TABLE a|b\n 1|2", "TABLE\n  | a | b |\n  | 1 | 2 |\n"));
}

TEST(SameMeaning, NoticesEveryOtherChange) {
  EXPECT_FALSE(same_meaning("RUN a\n    b", "RUN a\n     b"));
  EXPECT_FALSE(same_meaning("RUN a\n    b", "RUN a\n\n    b"));
  EXPECT_FALSE(same_meaning("RUN a\nTTY", "RUN a\n\nTTY"));
  EXPECT_FALSE(same_meaning("RUN a\nTTY", "RUN a"));
  EXPECT_FALSE(same_meaning("RUN a", "PROG a"));
  EXPECT_FALSE(same_meaning("STDIN \"a\"", "STDIN= \"a\""));
  EXPECT_FALSE(same_meaning("RUN a|b", "RUN a | b"));
  EXPECT_FALSE(same_meaning("TABLE a\n x\\|y", "TABLE a\n x\\ |y"));
  EXPECT_FALSE(same_meaning("NONSENSE", "NONSENSE"));
}

}  // namespace
}  // namespace tspec
