#include "runtime/attempt/folded_secrets.hpp"

#include "base/secrets.hpp"

namespace tspec {

void hide_folded_secrets(Execution& execution) {
  AttemptResult& result = execution.result;
  if (result.logs.empty() && result.findings.empty()) return;
  SecretPieces& pieces = execution.commands.folded_secrets;
  for (const Log& log : result.logs) {
    pieces.add_lines(log.head);
    pieces.add_lines(log.tail);
  }
  for (const Command& command : execution.processes().commands()) {
    for (const Capture& stream : command.streams) pieces.add_lines(stream.text());
  }
  for (Log& log : result.logs) {
    pieces.hide_in(log.head);
    pieces.hide_in(log.tail);
  }
  for (Finding& finding : result.findings) {
    pieces.hide_in(finding.message);
    pieces.hide_in(finding.diff);
    for (Note& note : finding.notes) pieces.hide_in(note.text);
  }
  for (Update& update : result.updates) {
    for (std::string text : update.text) {
      if (const std::string_view variable = pieces.hide_in(text); !variable.empty())
        update.folded_secret = variable;
    }
  }
}

}  // namespace tspec
