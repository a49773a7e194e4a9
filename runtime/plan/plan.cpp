#include "runtime/plan/plan.hpp"

#include <algorithm>
#include "base/ranges.hpp"
#include "runtime/plan/operations.hpp"

namespace tspec {

Stage Template::stage() const {
  Stage latest = kConstant;
  for (const Piece& piece : pieces) {
    if (piece.value) latest = std::max(latest, piece.value->stage);
  }
  return latest;
}

Needs Template::needs() const {
  Needs all = 0;
  for (const Piece& piece : pieces) all |= piece.value ? piece.value->needs : 0;
  return all;
}

std::string Template::outline() const {
  std::string text;
  for (const Piece& piece : pieces) {
    text += piece.text;
    if (piece.value) text += piece.value->span.text();
  }
  return text;
}

std::string_view Step::keyword() const {
  if (!span.file) return {};
  const std::string_view text = span.text();
  return text.substr(0, text.find_first_of(" \t\r\n="));
}

std::map<std::size_t, const Procedure*> Plan::services() const {
  const auto procedures = mapped(tests, &Test::procedure);
  std::map<std::size_t, const Procedure*> by_id;
  for (const Procedure* service : services_needed_by(procedures)) by_id[service->id] = service;
  return by_id;
}

}  // namespace tspec
