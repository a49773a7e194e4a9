// A terminal like xterm, by libvterm.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/keys.hpp"
#include "base/secrets.hpp"
#include "runtime/results/screen.hpp"

struct VTerm;
struct VTermScreen;

namespace tspec::terminal {

inline constexpr const char* kTerminalType = "xterm-256color";

class Emulator {
 public:
  explicit Emulator(ScreenSize size);
  Emulator(const Emulator&) = delete;
  ~Emulator();

  // Returns how many bytes it has used, which is not all if they end inside a sequence or the time
  // is up.
  std::size_t show(std::string_view output, std::chrono::steady_clock::time_point deadline);
  void resize(ScreenSize size);
  // The answers to the program's queries so far.
  std::string take_answers() { return std::exchange(sent_, {}); }

  // What it sends, in its current modes.
  std::string codes_of(const Key& key);
  std::string pasted(std::string_view text);

  ScreenSize size() const { return size_; }
  bool shows_alternate_screen() const { return is_alternate_; }
  Cursor cursor() const;
  // Every row, without the blanks at its end. A secret that wraps stays in the row where it starts,
  // and what is left of one that has been cut off is hidden.
  std::vector<std::string> lines() const;
  // Only for searching, since secrets are not hidden.
  std::vector<WrittenRow> written_rows() const;
  // The right half of a wide character has no text.
  StyledText cell(std::size_t row, std::size_t column) const;
  Screenshot screenshot() const;

 private:
  std::vector<std::string> rows() const;
  void write(std::string_view bytes);
  void show_text(std::string_view text);
  bool continues_row_above(int row) const;
  // Takes ASCII text, or one other character.
  void write_characters(std::string_view run, bool is_ascii);
  void note_secrets();
  void show_sequence(std::string_view sequence);
  void answer_string(std::string_view string);

  ScreenSize size_;
  int fewest_columns_ = size_.columns;
  VTerm* terminal_;
  VTermScreen* screen_;
  std::string sent_;
  std::string last_character_;
  std::string latest_text_;
  SecretPieces ends_of_secrets_;
  bool is_alternate_ = false;
  bool has_margins_ = false;
  bool shows_cursor_ = true;
};

}  // namespace tspec::terminal
