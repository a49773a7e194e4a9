// Shows any bytes on a terminal, at once and as they might come from a slow program.
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "runtime/terminal/emulator.hpp"
#include "runtime/terminal/escapes.hpp"

namespace tspec::fuzz {
namespace {

constexpr std::array<ScreenSize, 4> kScreenSizes = {{{20, 5}, {2, 2}, {7, 9}, {40, 3}}};

struct Viewer {
  void show(std::string_view bytes) {
    unshown += bytes;
    unshown.erase(0, emulator.show(unshown, std::chrono::steady_clock::time_point::max()));
    unread += bytes;
    unread.erase(0, plain.add(unread));
  }

  terminal::Emulator emulator{kScreenSizes[0]};
  terminal::PlainText plain;
  std::string unshown;
  std::string unread;
};

}  // namespace

void screens(std::string_view input) {
  Viewer at_once;
  Viewer bytewise;
  std::size_t resizes = 0;
  for (const std::string_view part : split(input, "\f")) {
    const ScreenSize size = kScreenSizes.at(resizes++ % kScreenSizes.size());
    at_once.emulator.resize(size);
    bytewise.emulator.resize(size);
    at_once.show(part);
    for (const char& byte : part) bytewise.show({&byte, 1});

    const Screenshot shot = at_once.emulator.screenshot();
    require(shot.cursor.row < shot.rows && shot.cursor.column < shot.columns,
            "the cursor is on the screen");
    require(!contains(at_once.plain.text, "\x1b"), "plain text holds no escape");
    require(at_once.plain.text == bytewise.plain.text, "the text does not depend on timing",
            at_once.plain.text);
    require(at_once.emulator.lines() == bytewise.emulator.lines(),
            "the screen does not depend on timing", join(at_once.emulator.lines(), "\n"));
  }
}

}  // namespace tspec::fuzz
