// The names of keys, signals and screen sizes in a dialogue.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace tspec {

// Those that are no character. The order is libvterm's.
inline constexpr std::array<std::string_view, 14> kNamedKeys = {
    "Enter", "Tab",    "Backspace", "Escape", "Up",  "Down",   "Left",
    "Right", "Insert", "Delete",    "Home",   "End", "PageUp", "PageDown"};

struct Key {
  std::string character;  // or else one of the next two
  std::optional<std::size_t> named;
  int function = 0;  // F1 to F12
  bool has_control = false;
  bool has_meta = false;
  bool has_shift = false;
};

// "Enter", "q", "C-c", "M-Left"
std::optional<Key> parse_key(std::string_view name);
// What a pipe gets for it: empty for C-d, which closes the pipe, and nothing if it needs a
// terminal.
std::optional<std::string> key_on_pipe(const Key& key);

// "TERM" or "SIGTERM"
std::optional<int> parse_signal(std::string_view name);

struct ScreenSize {
  int columns = 80;
  int rows = 24;
};

// "100x30", from 2x2 to 1000x1000
std::optional<ScreenSize> parse_screen_size(std::string_view text);

}  // namespace tspec
