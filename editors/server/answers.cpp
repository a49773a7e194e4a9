#include "editors/server/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "editors/server/locator.hpp"
#include "editors/server/outline.hpp"
#include "editors/server/symbols.hpp"
#include "grammar/format.hpp"

namespace tspec::lsp {
namespace {

Json json_of(Range range) {
  const auto point = [](Point at) { return Json{{"line", at.line}, {"character", at.character}}; };
  return {{"start", point(range.start)}, {"end", point(range.end)}};
}

Json json_of(const Location& location) {
  return {{"uri", location.uri}, {"range", json_of(location.range)}};
}

Json json_of(Span span, const Positions& positions) {
  return json_of(positions.range(span.begin, span.end));
}

Json json_of(const Diagnostic& problem, const Positions& positions) {
  constexpr std::size_t kLongestText = 500;
  const CodeSpec& spec = describe(problem.code);
  std::string message = clipped(problem.message, kLongestText);
  if (!problem.fix.empty()) message += "\n" + clipped(problem.fix, kLongestText);
  return {{"range", json_of(problem.span, positions)},
          {"severity", spec.severity == Severity::Error ? 1 : 2},
          {"code", spec.name},
          {"source", "tspec"},
          {"message", visible(message)}};
}

Json json_of(const OutlineItem& item, const Positions& positions) {
  Json children = mapped(item.children, [&](auto& child) { return json_of(child, positions); });
  return {{"name", item.name},
          {"detail", item.keyword},
          {"kind", item.kind},
          {"range", json_of(item.whole, positions)},
          {"selectionRange", json_of(item.selection, positions)},
          {"children", std::move(children)}};
}

Json text_edit(Range range, std::string_view text) {
  return {{"range", json_of(range)}, {"newText", text}};
}

// Longer than any run of backticks inside, so that the user's text stays text.
std::string fenced(const std::string& code) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char c : code) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  return fmt::format("{0}tspec\n{1}\n{0}", std::string(longest + 1, '`'), code);
}

// Without the lines that both start and end with, so that the editor keeps its cursor and marks.
std::pair<std::string_view, std::string_view> differing_lines(std::string_view old,
                                                              std::string_view fresh) {
  const std::string_view head(old.begin(), std::ranges::mismatch(old, fresh).in1);
  old.remove_prefix(head.rfind('\n') + 1);
  fresh.remove_prefix(head.rfind('\n') + 1);
  const std::string_view tail(
      std::mismatch(old.rbegin(), old.rend(), fresh.rbegin(), fresh.rend()).first.base(),
      old.end());
  const std::size_t shared = contains(tail, "\n") ? tail.size() - tail.find('\n') - 1 : 0;
  return {old.substr(0, old.size() - shared), fresh.substr(0, fresh.size() - shared)};
}

}  // namespace

Point read_point(const Json& position) {
  const auto read = [&](const char* name) {
    return static_cast<std::size_t>(std::clamp(position.at(name).get<double>(), 0.0, 1e15));
  };
  return {read("line"), read("character")};
}

Answers::Answers(Documents& documents, Document& document, const Client& client)
    : documents_(documents),
      document_(document),
      client_(client),
      positions_(document.text, client.encoding) {}

Json Answers::diagnostics() {
  const Analysis& analysis = documents_.analyse(document_);
  Locator locator(documents_, *analysis.program, client_.encoding);
  Json all = Json::array();
  for (const Diagnostic& problem : analysis.problems) {
    all.push_back(json_of(problem, positions_));
    if (const auto related = locator.locate(problem.related)) {
      all.back()["relatedInformation"].push_back(
          {{"location", json_of(*related)}, {"message", problem.related_label}});
    }
  }
  return all;
}

Json Answers::completion(const Json& parameters) {
  const std::size_t offset = positions_.offset(read_point(parameters.at("position")));
  // With a letter at the cursor there is always a word, and what is half written often parses.
  const std::string text = std::string(document_.text).insert(offset, "x");
  Overlay disk = documents_.overlay();
  disk.cover(document_, text);
  Site site(documents_.request_for(document_), disk, offset);
  const Candidates candidates = candidates_at(site);

  Json items = Json::array();
  std::set<std::pair<std::string_view, Symbol::Kind>> seen;
  const Range typed = positions_.range(candidates.word.begin, offset);
  for (const Symbol& symbol : candidates.symbols) {
    if (!symbol.is_offered || !seen.emplace(symbol.name, symbol.kind).second) continue;
    const std::string label = symbol.name + symbol.suffix;
    items.push_back({{"label", label},
                     {"kind", symbol.kind},
                     {"sortText", fmt::format("{:06}", items.size())},
                     {"textEdit", text_edit(typed, label)}});
    if (!symbol.detail.empty()) items.back()["detail"] = symbol.detail;
    if (!symbol.help.empty()) items.back()["documentation"] = symbol.help;
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json Answers::hover(const Json& parameters) {
  const Overlay disk = documents_.overlay();
  Site site(documents_.request_for(document_), disk,
            positions_.offset(read_point(parameters.at("position"))));
  const Candidates candidates = candidates_at(site);
  std::vector<std::string> code;
  std::string help;
  for (const Symbol& symbol : candidates.meant()) {
    if (!symbol.code.empty()) code.push_back(visible(symbol.code));
    if (help.empty()) help = symbol.help;
  }
  std::string text = join(code, "\n");
  if (client_.markdown_in_hover && !text.empty()) text = fenced(text);
  text = std::string(trim(text + "\n\n" + help));
  if (text.empty()) return nullptr;
  return {{"contents",
           {{"kind", client_.markdown_in_hover ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", json_of(candidates.word, positions_)}};
}

Json Answers::definition(const Json& parameters) {
  const Overlay disk = documents_.overlay();
  Site site(documents_.request_for(document_), disk,
            positions_.offset(read_point(parameters.at("position"))));
  Locator locator(documents_, site.program, client_.encoding);
  Json locations = Json::array();
  for (const Symbol& symbol : candidates_at(site).meant()) {
    if (const auto found = locator.locate(symbol.definition)) locations.push_back(json_of(*found));
  }
  return locations;
}

Json Answers::document_symbols(const Json& /*parameters*/) {
  const Unit* unit = documents_.analyse(document_).unit;
  Json symbols = Json::array();
  if (!unit) return symbols;
  const auto add_flat = [&](const OutlineItem& item, std::string_view container) {
    const Location location{document_.uri, positions_.range(item.whole.begin, item.whole.end)};
    symbols.push_back({{"name", item.name}, {"kind", item.kind}, {"location", json_of(location)}});
    if (!container.empty()) symbols.back()["containerName"] = container;
  };
  for (const OutlineItem& item : outline(unit->tree)) {
    if (client_.nested_outline) {
      symbols.push_back(json_of(item, positions_));
      continue;
    }
    add_flat(item, "");
    for (const OutlineItem& child : item.children) add_flat(child, item.name);
  }
  return symbols;
}

Json Answers::formatting(const Json& /*parameters*/) {
  Diagnostics shown_already;
  const auto text = format_safely(SourceFile(document_.path, document_.text), shown_already);
  if (!text) return nullptr;
  if (*text == document_.text) return Json::array();
  const auto [old, fresh] = differing_lines(document_.text, *text);
  const std::size_t begin = old.data() - document_.text.data();
  return Json::array({text_edit(positions_.range(begin, begin + old.size()), fresh)});
}

Json Answers::code_actions(const Json& parameters) {
  Json actions = Json::array();
  if (parameters.contains("context") && parameters["context"].contains("only")) {
    const Json& kinds = parameters["context"]["only"];
    if (kinds.is_array() && std::ranges::count(kinds, Json("quickfix")) == 0) return actions;
  }
  // By lines: in Vim the cursor is seldom on the word itself.
  const std::size_t first = read_point(parameters.at("range").at("start")).line;
  const std::size_t last = read_point(parameters.at("range").at("end")).line;
  for (const Diagnostic& problem : documents_.analyse(document_).problems) {
    const Range place = positions_.range(problem.span.begin, problem.span.end);
    const auto fix = quick_fix(problem);
    if (!fix || place.end.line < first || place.start.line > last) continue;
    const Json edit = text_edit(positions_.range(fix->span.begin, fix->span.end), fix->text);
    actions.push_back({{"title", fmt::format("Change to `{}`", fix->text)},
                       {"kind", "quickfix"},
                       {"isPreferred", true},
                       {"diagnostics", Json::array({json_of(problem, positions_)})}});
    actions.back()["edit"]["changes"][document_.uri].push_back(edit);
  }
  return actions;
}

Json Answers::code_lenses(const Json& /*parameters*/) {
  Json lenses = Json::array();
  if (!document_.is_file) return lenses;
  for (const Runnable& test : runnables(documents_.analyse(document_))) {
    const Json argument = {{"uri", document_.uri}, {"id", test.id}, {"filter", test.filter}};
    lenses.push_back(
        {{"range", json_of(test.head, positions_)},
         {"command",
          {{"title", "run"}, {"command", "tspec.run"}, {"arguments", Json::array({argument})}}}});
  }
  return lenses;
}

}  // namespace tspec::lsp
