// The text that --update and --update-slo write.
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "driver/run/rewrite.hpp"
#include "grammar/fragments.hpp"
#include "grammar/syntax.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec {
namespace {

using Parts = std::vector<std::string>;

// A file whose first directive is the one of interest.
struct Parsed {
  explicit Parsed(std::string text) : file("t.tspec", std::move(text)) {}
  const Directive& first() const { return tree.blocks.at(0).directives.at(0); }

  SourceFile file;
  Diagnostics diagnostics;
  SyntaxTree tree = parse(file, diagnostics);
};

std::optional<std::string> rewritten(std::string old, const Parts& parts) {
  return rewrite_snapshot(Parsed(std::move(old)).first().span,
                          {parts, Parts(parts.size() - 1, "TMP")});
}

TEST(Rewrite, KeepsTheLayoutAndTheComments) {
  EXPECT_EQ(rewritten("EXPECT_OUTPUT old\n", {"a\n\nb"}), "EXPECT_OUTPUT a\n\n              b");
  EXPECT_EQ(rewritten("EXPECT_OUTPUT\r\n  old\r\n", {"a\nb"}), "EXPECT_OUTPUT\r\n  a\r\n  b");
  EXPECT_EQ(rewritten("EXPECT_OUTPUT\n  x\n# why\n  y\n", {"a"}), "# why\nEXPECT_OUTPUT\n  a");
}

TEST(Rewrite, EscapesOnlyWhatWouldNotReadBack) {
  EXPECT_EQ(rewritten("EXPECT_OUTPUT old", {"a", "b\n"}), "EXPECT_OUTPUT a{{TMP}}b");
  EXPECT_EQ(rewritten("EXPECT_OUTPUT old", {" a\nb\n"}), "EXPECT_OUTPUT\n   a\n  b");
  EXPECT_EQ(rewritten("EXPECT_OUTPUT old", {" a\n"}), "EXPECT_OUTPUT= \" a\\n\"");
  EXPECT_EQ(rewritten("EXPECT_OUTPUT old", {"a\rb"}), "EXPECT_OUTPUT= \"a\\rb\"");
}

TEST(Rewrite, KeepsACheckOfEveryByte) {
  EXPECT_EQ(rewritten("EXPECT_OUTPUT= \"old\"", {"a\n"}), "EXPECT_OUTPUT= \"a\\n\"");
}

TEST(Rewrite, LosesNoPlaceholderOfAThreshold) {
  EXPECT_EQ(rewrite_threshold(Parsed("SLO execution_time < {{limit}}").first().span, "2ms"),
            std::nullopt);
}

Parts random_parts(std::mt19937& random) {
  constexpr std::array kPieces = {"\n", "\r", " ",   "\t",   "#",       "\\",           "\"", "{",
                                  "{{", "}}", "TMP", "\xff", "{{TMP}}", "\xef\xbb\xbf", "a"};
  Parts parts(1 + random() % 3);
  for (std::string& part : parts) {
    for (std::size_t count = random() % 7; count > 0; --count) {
      part += random() % 10 == 0 ? std::string(1, static_cast<char>(random()))
                                 : kPieces.at(random() % kPieces.size());
    }
  }
  return parts;
}

TEST(Rewrite, AnyBytesReadBackAndLeaveTheNextDirectiveAlone) {
  constexpr std::array kOld = {"EXPECT_OUTPUT old\n", "EXPECT_OUTPUT\n\told\n",
                               "EXPECT_OUTPUT= \"old\"\r\n"};
  for (unsigned seed = 0; seed < 20000; ++seed) {
    std::mt19937 random(seed);
    Parts parts = random_parts(random);
    const std::string text = rewritten(kOld.at(seed % kOld.size()), parts).value();
    Parsed again(text + "\nRUN true\n");
    const Directive& snapshot = again.first();
    Parts read(1);
    for (const Fragment& fragment : snapshot.escaped
                                        ? parse_quoted(snapshot.text, again.diagnostics)
                                        : parse_plain(snapshot.text)) {
      if (fragment.kind == Fragment::Kind::Placeholder) {
        read.emplace_back();
      } else {
        read.back() += fragment.text;
      }
    }
    if (!snapshot.escaped && parts.back().ends_with('\n')) parts.back().pop_back();
    ASSERT_EQ(read, parts) << text;
    ASSERT_FALSE(again.diagnostics.has_errors()) << text;
    ASSERT_EQ(again.tree.blocks[0].directives.at(1).span.text(), "RUN true") << text;
  }
}

TEST(Threshold, IsTheMeasurementPlusAMarginRoundedUp) {
  const auto raised = [](Metric metric, std::int64_t median) {
    return steps::raised_threshold({}, metric, median).text.at(0);
  };
  EXPECT_EQ(raised(Metric::Time, 23'100'000), "23.6ms");
  EXPECT_EQ(raised(Metric::Time, 100'000'000), "102ms");
  EXPECT_EQ(raised(Metric::Time, 100'100'000), "103ms");
  EXPECT_EQ(raised(Metric::Time, 990'000'000), "1.01s");
  EXPECT_EQ(raised(Metric::Memory, 40 << 20), "42MB");
}

TEST(Threshold, ReadsBackAboveTheMeasurementAndCloseToIt) {
  for (std::int64_t median = 1000; median < 1'000'000'000'000; median += median / 37) {
    for (const auto& [metric, name] :
         {std::pair(Metric::Time, "execution_time < "), {Metric::Memory, "max_rss_usage < "}}) {
      const std::string text = name + steps::raised_threshold({}, metric, median).text.at(0);
      const std::int64_t threshold = parse_objective(text).value().threshold;
      const std::int64_t percent = metric == Metric::Time ? 102 : 105;
      ASSERT_GE(threshold * 100, median * percent) << text;
      ASSERT_LE(threshold * 100, median * (percent + 2)) << text;
    }
  }
}

}  // namespace
}  // namespace tspec
