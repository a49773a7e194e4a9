#include "base/keys.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>

#include "base/linux/system.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

// 0 for anything but a number.
int number_in(std::string_view digits) {
  int number = 0;
  const char* end = std::to_address(digits.end());
  return std::from_chars(std::to_address(digits.begin()), end, number).ptr == end ? number : 0;
}

}  // namespace

std::optional<Key> parse_key(std::string_view name) {
  Key key;
  for (; name.size() > 2 && name[1] == '-' && contains("CMS", name.substr(0, 1));
       name.remove_prefix(2))
    (name[0] == 'C' ? key.has_control : name[0] == 'M' ? key.has_meta : key.has_shift) = true;
  const auto* named = std::ranges::find(kNamedKeys, name);
  const int number = name.starts_with('F') ? number_in(name.substr(1)) : 0;
  if (named != kNamedKeys.end()) {
    key.named = named - kNamedKeys.begin();
    // An xterm has no codes for these.
    const bool is_control_character = is_among(name, {"Enter", "Tab", "Backspace", "Escape"});
    if (is_control_character && (key.has_control || (key.has_shift && name != "Tab")))
      return std::nullopt;
  } else if (number >= 1 && number <= 12) {
    key.function = number;
  } else {
    key.character = name == "Space" ? " " : name;
    if (count_characters(key.character) != 1 || key.has_shift) return std::nullopt;
    const bool has_control_code = std::isalpha(static_cast<unsigned char>(key.character[0])) ||
                                  contains(" @[\\]^_", key.character);
    if (key.has_control && !has_control_code) return std::nullopt;
  }
  return key;
}

std::optional<std::string> key_on_pipe(const Key& key) {
  if (key.has_meta || key.has_shift || key.function != 0) return std::nullopt;
  if (key.has_control) return key.character == "d" ? std::optional("") : std::nullopt;
  if (!key.named) return key.character;
  if (kNamedKeys.at(*key.named) == "Enter") return "\n";
  return kNamedKeys.at(*key.named) == "Tab" ? std::optional("\t") : std::nullopt;
}

std::optional<int> parse_signal(std::string_view name) {
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    const std::string full = signal_name(signal);
    if (name == full || name == full.substr(3)) return signal;
  }
  return std::nullopt;
}

std::optional<ScreenSize> parse_screen_size(std::string_view text) {
  const auto sides = mapped(split(text, "x"), number_in);
  const auto is_allowed = [](int side) { return side >= 2 && side <= 1000; };
  if (sides.size() != 2 || !std::ranges::all_of(sides, is_allowed)) return std::nullopt;
  return ScreenSize{sides[0], sides[1]};
}

}  // namespace tspec
