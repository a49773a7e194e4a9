#include "runtime/terminal/emulator.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tspec::terminal {
namespace {

constexpr auto kNever = std::chrono::steady_clock::time_point::max();

template <typename Choices>
auto pick(std::mt19937& random, const Choices& choices) {
  return choices[random() % std::size(choices)];
}

// Mostly well-formed, with the numbers and counts at which a terminal's limits lie.
std::string random_piece(std::mt19937& random) {
  static const std::vector<std::string> kTexts = {
      "a",          "word ",    "\r\n",           "\n",          "\t",          "\b",
      "漢",         "\xcc\x81", "\xe6",           "\xc2\x85",    "\x0e",        "\x1b(0q",
      "\x1b#6",     "\x1b#8",   "\x1bM",          "\x1b\x37",    "\x1b\x38",    "\x1bH",
      "\x1b]0;t\a", "\x1b\x63", "\x1bP$qm\x1b\\", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?69h",
      "\x1b[?6h",   "\x1b[?7l", "\x1b[4h"};
  static const std::vector<std::string> kNumbers = {
      "", "0", "1", "2", "3", "5", "6", "38", "48", "255", "65536", "2147483647", "99999999999"};
  if (random() % 2 == 0) return pick(random, kTexts);
  std::string sequence = random() % 8 == 0 ? "\x1b[?" : "\x1b[";
  const std::size_t count = random() % 20 == 0 ? 40 : random() % 4;
  for (std::size_t i = 0; i < count; ++i)
    sequence += (i == 0 ? "" : random() % 8 == 0 ? ":" : ";") + pick(random, kNumbers);
  if (random() % 10 == 0) sequence += pick(random, std::string_view(" !$'"));
  return sequence + static_cast<char>('@' + random() % 63);
}

ScreenSize random_size(std::mt19937& random) {
  return {static_cast<int>(2 + random() % 12), static_cast<int>(2 + random() % 6)};
}

TEST(Emulator, KeepsItsCursorOnTheScreenWhateverItIsShown) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    Emulator emulator(random_size(random));
    for (int step = 0; step < 100; ++step) {
      if (random() % 25 == 0) emulator.resize(random_size(random));
      emulator.show(random_piece(random), kNever);
    }
    const Screenshot screen = emulator.screenshot();
    ASSERT_EQ(emulator.lines().size(), screen.rows) << seed;
    ASSERT_LT(screen.cursor.row, screen.rows) << seed;
    ASSERT_LT(screen.cursor.column, screen.columns) << seed;
  }
}

TEST(Emulator, DrawsTheSameHoweverTheOutputIsCut) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string output;
    for (int step = 0; step < 40; ++step) output += random_piece(random);
    const ScreenSize size = random_size(random);
    Emulator whole(size);
    Emulator in_pieces(size);
    whole.show(output, kNever);
    for (std::size_t end = 1, shown = 0; end <= output.size(); ++end)
      shown += in_pieces.show(std::string_view(output).substr(shown, end - shown), kNever);
    ASSERT_EQ(in_pieces.lines(), whole.lines()) << seed;
    ASSERT_EQ(in_pieces.take_answers(), whole.take_answers()) << seed;
  }
}

}  // namespace
}  // namespace tspec::terminal
