// Compares tspec's regexes with Python's own, on the cases that python_answers.py generates.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

unsigned long setting(const char* name, unsigned long fallback) {
  const char* const value = std::getenv(name);
  return value == nullptr ? fallback : std::stoul(value);
}

std::string ask_python(unsigned long seed, unsigned long count) {
  setenv("TSPEC_SOURCE_DIR", TSPEC_SOURCE_DIR, 1);
  const std::string command = fmt::format(
      R"(python3 "$TSPEC_SOURCE_DIR/tests/unit/regex/python_answers.py" {} {})", seed, count);
  FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start python3");
  std::string answers;
  std::array<char, 4096> buffer{};
  while (fgets(buffer.data(), buffer.size(), pipe) != nullptr) answers += buffer.data();
  if (pclose(pipe) != 0) throw std::runtime_error("python_answers.py failed");
  return answers;
}

std::string from_hex(const std::string& word) {
  std::string bytes;
  for (std::size_t i = 1; i < word.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(word.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

std::string describe(const RegexMatch& match) {
  std::vector<std::string> ranges;
  ranges.reserve(match.groups.size());
  for (const auto& group : match.groups) {
    ranges.push_back(group ? fmt::format("{}-{}", group->begin, group->end) : "unset");
  }
  return "(" + join(ranges, ",") + ")";
}

std::string answer(const Regex& regex, const std::string& subject, const std::string& start) {
  std::string found;
  if (start == "all") {
    regex.for_each_match(subject, [&](const RegexMatch& match) { found += describe(match); });
  } else if (const auto match = regex.search(subject, std::stoul(start))) {
    found = describe(*match);
  }
  return found.empty() ? "none" : found;
}

class Comparison {
 public:
  void read_pattern(const std::string& text, bool is_valid) {
    ++patterns;
    pattern_ = text;
    regex_.reset();
    try {
      regex_.emplace(pattern_);
      if (!is_valid) disagree("only Python rejects it");
    } catch (const RegexSyntaxError& error) {
      if (is_valid && is_declared_limit(error.what())) {
        ++refused;
      } else if (is_valid) {
        disagree(error.what());
      }
    }
  }

  void read_answer(const std::string& subject, const std::string& start,
                   const std::string& theirs) {
    if (!regex_) return;
    const std::string ours = answer(*regex_, subject, start);
    if (ours == theirs) return;
    disagree(fmt::format("on {} from {}, Python finds {} and tspec {}",
                         in_quotes(last_bytes(subject, 30)), start, theirs, ours));
  }

  std::size_t patterns = 0;
  std::size_t refused = 0;
  std::vector<std::string> disagreements;

 private:
  static bool is_declared_limit(std::string_view message) {
    return contains(message, "not supported") || contains(message, "beyond the regex engine");
  }

  void disagree(const std::string& how) {
    disagreements.push_back(visible_line(pattern_) + "    " + how);
    regex_.reset();
  }

  std::string pattern_;
  std::optional<Regex> regex_;
};

TEST(RegexAgreement, GivesPythonsAnswers) {
  const unsigned long count = setting("TSPEC_REGEX_PATTERNS", 3000);
  std::istringstream answers(ask_python(setting("TSPEC_REGEX_SEED", 1), count));
  if (answers.view() == "unsuitable\n") GTEST_SKIP() << "needs Python 3.11 to 3.13";

  Comparison comparison;
  for (std::string first, second, third; answers >> first >> second;) {
    if (first.ends_with("valid")) {
      comparison.read_pattern(from_hex(second), first == "valid");
    } else if (answers >> third) {
      comparison.read_answer(from_hex(first), second, third);
    }
  }
  std::cout << fmt::format("{} patterns, {} refused as unsupported, {} disagree\n",
                           comparison.patterns, comparison.refused,
                           comparison.disagreements.size());
  EXPECT_GT(comparison.patterns, count);
  EXPECT_LT(comparison.refused, comparison.patterns / 20);
  EXPECT_TRUE(comparison.disagreements.empty()) << join(comparison.disagreements, "\n");
}

}  // namespace
}  // namespace tspec
