#include "runtime/attempt/recording.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/process/capture.hpp"
#include "runtime/terminal/emulator.hpp"
#include "runtime/terminal/escapes.hpp"

namespace tspec {
namespace {

using namespace std::chrono_literals;
using terminal::Emulator;

constexpr std::size_t kMostScreenshots = 20;
constexpr std::size_t kMostStyledTexts = 20'000;

std::string caption_of(const Step& step) {
  const std::string_view text = step.span.text();
  return fmt::format("line {}: {}", step.span.position().line,
                     clipped(trim(text.substr(0, text.find('\n'))), 100));
}

// Calls `visit` for each moment, and for the end with their number. False if the time ran out.
bool replay(const DialogueRecording& recording, std::chrono::seconds limit,
            const std::function<void(std::size_t, const Emulator&)>& visit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const std::string_view output = recording.output;
  Emulator emulator(*recording.first_size);
  std::size_t shown = 0;
  for (std::size_t i = 0; i <= recording.moments.size(); ++i) {
    const bool is_end = i == recording.moments.size();
    if (!is_end && recording.moments[i].new_size) emulator.resize(*recording.moments[i].new_size);
    const std::size_t end = is_end ? output.size() : recording.moments[i].output_bytes;
    shown += emulator.show(output.substr(0, std::max(end, shown)).substr(shown), deadline);
    emulator.take_answers();
    if (std::chrono::steady_clock::now() > deadline) return false;
    visit(i, emulator);
  }
  return true;
}

Log log_of(const Emulator& screen) {
  const Cursor cursor = screen.cursor();
  const std::string text(trim_end(join(screen.lines(), "\n")));
  return make_log(
      fmt::format("screen, with the cursor at row {}, column {}", cursor.row, cursor.column),
      (text.empty() ? "(blank)" : text) + "\n");
}

}  // namespace

std::string DialogueRecording::all_that_was_shown() const {
  std::string text;
  std::vector<std::string> earlier;
  const auto add = [&](std::size_t /*moment*/, const Emulator& screen) {
    std::vector<std::string> lines = screen.lines();
    if (lines != earlier)
      text +=
          join(lines, "", [](const std::string& line) { return line.empty() ? "" : line + "\n"; });
    earlier = std::move(lines);
  };
  std::string_view rest = output;
  for (terminal::Token token;
       (token = terminal::first_token(rest)).kind != terminal::Token::Kind::Incomplete;
       rest.remove_prefix(token.bytes.size())) {
    if (token.kind == terminal::Token::Kind::String) text.append(token.bytes.substr(2)) += '\n';
  }
  if (replay(*this, 10s, add)) return text;
  throw std::runtime_error("the program has drawn too much for its screens to be searched");
}

void DialogueRecording::describe_in(AttemptResult& result) const {
  const auto line_of = [](const Moment& moment) { return caption_of(*moment.step) + "\n"; };
  result.logs.push_back(make_log("steps so far", join(moments, "", line_of)));
  if (!first_size) return;
  replay(*this, 2s, [&](std::size_t moment, const Emulator& screen) {
    if (moment + kMostScreenshots <= moments.size()) return;
    if (moment + 1 == moments.size()) result.logs.push_back(log_of(screen));
    Screenshot shot = screen.screenshot();
    shot.caption = moment < moments.size() ? caption_of(*moments[moment].step) : "at the end";
    if (shot.texts.size() <= kMostStyledTexts) result.screens.push_back(std::move(shot));
  });
}

}  // namespace tspec
