// libvterm gets only well-formed text and sequences: it overruns its buffers on some others.
#include "runtime/terminal/emulator.hpp"

#include <fmt/core.h>
#include <utf8.h>
#include <vterm.h>

#include <algorithm>
#include <charconv>

#include "base/ranges.hpp"
#include "base/secrets.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/terminal/escapes.hpp"

namespace tspec::terminal {
namespace {

constexpr std::uint32_t kRightHalf = ~std::uint32_t{0};
constexpr std::string_view kRestoreCursor = "\0338";
// libvterm can leave the cursor off a screen that has shrunk, until any mode is set.
constexpr std::string_view kClampCursor = "\x1b[?9999l";
// libvterm does not note which rows go on from the one above. So what is written near the right
// edge gets a font of its own, which shows in the first column only if it has wrapped.
constexpr unsigned kEdgeFont = 9;
constexpr std::string_view kStartEdgeFont = "\x1b[19m";
constexpr std::string_view kEndEdgeFont = "\x1b[10m";

std::string name_of(const VTermColor& colour) {
  if (colour.type & VTERM_COLOR_DEFAULT_MASK) return "default";
  if (VTERM_COLOR_IS_RGB(&colour))
    return fmt::format("#{:02x}{:02x}{:02x}", colour.rgb.red, colour.rgb.green, colour.rgb.blue);
  const std::size_t index = colour.indexed.idx;
  return index < kColourNames.size() ? std::string(kColourNames.at(index)) : std::to_string(index);
}

void append_text(const VTermScreenCell& cell, std::string& text) {
  if (cell.chars[0] == kRightHalf) return;
  if (cell.chars[0] == 0) text += ' ';
  for (std::size_t i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell.chars[i] != 0; ++i)
    utf8::unchecked::append(cell.chars[i], std::back_inserter(text));
}

// utf8::replace_invalid joins neighbours, so its result would depend on how the bytes arrive.
std::string with_each_invalid_byte_replaced(std::string_view text) {
  std::string valid;
  for (std::size_t at = 0; (at = utf8::find_invalid(text)) < text.size();
       text.remove_prefix(at + 1))
    valid.append(text.substr(0, at)).append("\uFFFD");
  return valid.append(text);
}

bool has_modest_parameters(std::string_view sequence) {
  constexpr std::ptrdiff_t kMostSeparators = 15;
  constexpr int kMostDigits = 4;
  int digits = 0;
  for (const char c : sequence) {
    digits = std::isdigit(static_cast<unsigned char>(c)) ? digits + 1 : 0;
    if (digits > kMostDigits) return false;
  }
  return std::ranges::count_if(sequence, [](char c) { return c == ';' || c == ':'; }) <=
         kMostSeparators;
}

// Lines of double width, and replies in 8-bit codes, are left out. So is an escape with an ending
// that libvterm would take for the start of a longer sequence.
bool is_supported_escape(std::string_view escape) {
  return !contains("# ", escape.substr(1, 1)) &&
         !contains("[]PX^_", escape.substr(escape.size() - 1));
}

// In pieces, a secret would not be recognised, and so be shown and stored.
std::vector<std::string> with_secrets_unbroken(std::vector<std::string> rows) {
  const std::string whole = join(rows, "");
  const std::vector<SecretPlace> secrets = find_secrets(whole);
  auto secret = secrets.begin();
  std::size_t begin = 0;
  std::size_t end = 0;
  for (std::string& row : rows) {
    end += row.size();
    while (secret != secrets.end() && secret->end <= end) ++secret;
    const std::size_t cut = secret != secrets.end() && secret->begin < end ? secret->end : end;
    row = whole.substr(begin, cut - begin);
    begin = cut;
  }
  return rows;
}

}  // namespace

Emulator::Emulator(ScreenSize size) : size_(size), terminal_(vterm_new(size.rows, size.columns)) {
  static const VTermScreenCallbacks callbacks = {
      .settermprop = [](VTermProp property, VTermValue* value, void* self) {
        if (property == VTERM_PROP_ALTSCREEN)
          static_cast<Emulator*>(self)->is_alternate_ = value->boolean != 0;
        if (property == VTERM_PROP_CURSORVISIBLE)
          static_cast<Emulator*>(self)->shows_cursor_ = value->boolean != 0;
        return 1;
      }};
  vterm_set_utf8(terminal_, 1);
  vterm_output_set_callback(
      terminal_,
      [](const char* bytes, std::size_t count, void* self) {
        static_cast<Emulator*>(self)->sent_.append(bytes, count);
      },
      this);
  screen_ = vterm_obtain_screen(terminal_);
  vterm_screen_set_callbacks(screen_, &callbacks, this);
  vterm_screen_enable_altscreen(screen_, 1);
  vterm_screen_reset(screen_, 1);
}

Emulator::~Emulator() { vterm_free(terminal_); }

void Emulator::write(std::string_view bytes) {
  vterm_input_write(terminal_, bytes.data(), bytes.size());
}

std::size_t Emulator::show(std::string_view output,
                           std::chrono::steady_clock::time_point deadline) {
  using enum Token::Kind;
  std::size_t used = 0;
  for (Token token; (token = first_token(output.substr(used))).kind != Incomplete;) {
    if (token.kind == Text) show_text(token.bytes);
    if (token.kind == Sequence) show_sequence(token.bytes);
    if (token.kind == String) answer_string(token.bytes);
    if (token.kind == Control || (token.kind == Escape && is_supported_escape(token.bytes)))
      write(token.bytes);
    if (token.bytes == kRestoreCursor) write(kClampCursor);
    used += token.bytes.size();
    if (std::chrono::steady_clock::now() > deadline) break;
  }
  note_secrets();
  return used;
}

void Emulator::note_secrets() {
  constexpr std::size_t kOverlap = 64;
  ends_of_secrets_.add_ends(latest_text_);
  latest_text_.erase(0, latest_text_.size() - std::min(latest_text_.size(), kOverlap));
}

void Emulator::show_text(std::string_view text) {
  const std::string valid = with_each_invalid_byte_replaced(text);
  latest_text_ += valid;
  for (std::string_view rest = valid; !rest.empty();) {
    const bool is_ascii = static_cast<unsigned char>(rest[0]) < 0x80;
    // libvterm picks one character set for all that it is given, by the first byte.
    const std::string_view run = {
        rest.begin(), std::find_if(rest.begin() + 1, rest.end(), [&](char c) {
          return is_ascii ? static_cast<unsigned char>(c) >= 0x80 : !continues_character(c);
        })};
    rest.remove_prefix(run.size());
    if (run >= "\u0080" && run <= "\u009f") continue;
    write_characters(run, is_ascii);
    last_character_ = is_ascii ? run.substr(run.size() - 1) : run;
  }
}

bool Emulator::continues_row_above(int row) const {
  VTermScreenCell first{};
  vterm_screen_get_cell(screen_, {row, 0}, &first);
  return first.chars[0] != 0 && first.attrs.font == kEdgeFont;
}

void Emulator::write_characters(std::string_view run, bool is_ascii) {
  // The cursor stays on a row's last character, which may be wide.
  constexpr int kEdgeColumns = 2;
  while (!run.empty()) {
    const Cursor at = cursor();
    const int to_edge = size_.columns - kEdgeColumns - static_cast<int>(at.column);
    // Editors force a wrap, and then write over its first character.
    const bool may_wrap =
        to_edge <= 0 || (at.column == 0 && continues_row_above(static_cast<int>(at.row)));
    const std::string_view part =
        is_ascii ? run.substr(0, may_wrap ? kEdgeColumns + 1 : to_edge) : run;
    if (may_wrap) write(kStartEdgeFont);
    write(part);
    if (may_wrap) write(kEndEdgeFont);
    run.remove_prefix(part.size());
  }
}

void Emulator::show_sequence(std::string_view sequence) {
  if (!has_modest_parameters(sequence)) return;
  if (sequence == "\x1b[18t") {
    sent_ += fmt::format("\x1b[8;{};{}t", size_.rows, size_.columns);
  } else if (sequence.ends_with('b')) {
    int repeats = 1;
    std::from_chars(sequence.begin() + 2, sequence.end(), repeats);
    for (repeats = std::min(repeats, size_.columns); repeats > 0; --repeats) write(last_character_);
  } else {
    has_margins_ |= sequence.ends_with('r') || sequence.ends_with('s');
    write(sequence);
  }
}

// Programs ask for the colours to choose a theme.
void Emulator::answer_string(std::string_view string) {
  if (string.starts_with("\x1b]10;?")) sent_ += "\x1b]10;rgb:e5e5/e5e5/e5e5\x1b\\";
  if (string.starts_with("\x1b]11;?")) sent_ += "\x1b]11;rgb:0000/0000/0000\x1b\\";
}

void Emulator::resize(ScreenSize size) {
  // As in xterm. libvterm would keep margins that are off the screen.
  if (std::exchange(has_margins_, false)) {
    const Cursor place = cursor();
    write(fmt::format("\x1b[r\x1b[s\x1b[{};{}H", place.row + 1, place.column + 1));
  }
  size_ = size;
  fewest_columns_ = std::min(fewest_columns_, size.columns);
  vterm_set_size(terminal_, size.rows, size.columns);
  write(kClampCursor);
}

std::string Emulator::codes_of(const Key& key) {
  const std::string meta = key.has_meta ? "\x1b" : "";
  if (!key.character.empty())
    return meta + (key.has_control ? std::string(1, static_cast<char>(key.character[0] & 0x1F))
                                   : key.character);
  const auto code = static_cast<VTermKey>(key.named ? VTERM_KEY_ENTER + *key.named
                                                    : VTERM_KEY_FUNCTION(key.function));
  // libvterm has codes of its own for Meta with these.
  const bool is_prefixed = code <= VTERM_KEY_ESCAPE;
  const std::string answers = take_answers();
  vterm_keyboard_key(
      terminal_, code,
      static_cast<VTermModifier>((key.has_shift ? VTERM_MOD_SHIFT : 0) |
                                 (key.has_control ? VTERM_MOD_CTRL : 0) |
                                 (key.has_meta && !is_prefixed ? VTERM_MOD_ALT : 0)));
  return (is_prefixed ? meta : "") + std::exchange(sent_, answers);
}

std::string Emulator::pasted(std::string_view text) {
  const std::string answers = take_answers();
  vterm_keyboard_start_paste(terminal_);
  sent_ += replace_all(text, "\n", "\r");
  vterm_keyboard_end_paste(terminal_);
  return std::exchange(sent_, answers);
}

Cursor Emulator::cursor() const {
  VTermPos position;
  vterm_state_get_cursorpos(vterm_obtain_state(terminal_), &position);
  return {static_cast<std::size_t>(position.row), static_cast<std::size_t>(position.col),
          shows_cursor_};
}

std::vector<std::string> Emulator::lines() const {
  std::vector<std::string> lines = with_secrets_unbroken(rows());
  for (std::string& line : lines) ends_of_secrets_.hide_in(line);
  return lines;
}

std::vector<WrittenRow> Emulator::written_rows() const {
  std::vector<WrittenRow> rows(size_.rows);
  for (int row = 0; row < size_.rows; ++row) {
    int written = 0;
    for (int column = 0; column < size_.columns; ++column) {
      VTermScreenCell cell{};
      vterm_screen_get_cell(screen_, {row, column}, &cell);
      append_text(cell, rows[row].text);
      if (cell.chars[0] != 0) written = column + 1;
    }
    rows[row].text.resize(rows[row].text.size() - (size_.columns - written));
    // A wide character does not fit the last column.
    rows[row].wraps =
        written >= fewest_columns_ - 1 && row + 1 < size_.rows && continues_row_above(row + 1);
  }
  return rows;
}

std::vector<std::string> Emulator::rows() const {
  return mapped(written_rows(), [](const WrittenRow& row) {
    return row.text.substr(0, row.text.find_last_not_of(' ') + 1);
  });
}

StyledText Emulator::cell(std::size_t row, std::size_t column) const {
  VTermScreenCell cell{};
  vterm_screen_get_cell(screen_, {static_cast<int>(row), static_cast<int>(column)}, &cell);
  const VTermScreenCellAttrs look = cell.attrs;
  StyledText made{row,
                  column,
                  1,
                  "",
                  {name_of(cell.fg), name_of(cell.bg), look.bold != 0, look.italic != 0,
                   look.underline != 0, look.blink != 0, look.reverse != 0, look.strike != 0}};
  append_text(cell, made.text);
  return made;
}

Screenshot Emulator::screenshot() const {
  Screenshot shot{"", static_cast<std::size_t>(size_.columns), static_cast<std::size_t>(size_.rows),
                  cursor()};
  const std::vector<std::string> drawn = rows();
  const std::vector<std::string> plain = lines();
  for (std::size_t row = 0; row < shot.rows; ++row) {
    // In parts of several colours, a secret would not be recognised.
    if (plain[row] != drawn[row] || !find_secrets(plain[row]).empty()) {
      shot.texts.push_back({row, 0, count_characters(visible(plain[row])), visible(plain[row])});
      continue;
    }
    for (std::size_t column = 0; column < shot.columns; ++column) {
      StyledText next = cell(row, column);
      StyledText* last = column == 0 ? nullptr : &shot.texts.back();
      if (last && (next.text.empty() || next.style == last->style)) {
        last->text += next.text;
        ++last->columns;
      } else {
        shot.texts.push_back(std::move(next));
      }
    }
    StyledText& last = shot.texts.back();
    if (last.style != CellStyle()) continue;
    for (; last.text.ends_with(' '); --last.columns) last.text.pop_back();
    if (last.text.empty()) shot.texts.pop_back();
  }
  return shot;
}

}  // namespace tspec::terminal
