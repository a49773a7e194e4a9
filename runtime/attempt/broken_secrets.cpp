#include "runtime/attempt/broken_secrets.hpp"

#include "base/secrets.hpp"

namespace tspec {

void hide_broken_secrets(Execution& execution) {
  AttemptResult& result = execution.result;
  if (result.logs.empty() && result.findings.empty()) return;
  SecretPieces& pieces = execution.commands.secret_pieces;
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
    std::vector<std::string> texts = update.text;
    for (const TreeEntry& entry : update.entries) texts.push_back(entry.content);
    for (std::string& text : texts) {
      if (const std::string_view variable = pieces.hide_in(text); !variable.empty())
        update.broken_secret = variable;
    }
  }
}

}  // namespace tspec
