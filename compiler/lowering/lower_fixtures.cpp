// COPY, FILE and MOCK.
#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/lower_lines.hpp"
#include "compiler/lowering/lowering.hpp"
#include "runtime/shell/plain_command.hpp"

namespace tspec {
namespace {

using enum Keyword;

constexpr const char* kWhereFixturesGo =
    "give a path inside {{TMP}}, without {{TMP}}; or start it with ~/";

std::optional<int> read_mode(std::string_view option) {
  constexpr std::string_view kKey = "mode=";
  unsigned mode = 0;
  if (!option.starts_with(kKey)) return std::nullopt;
  const auto [end, error] = std::from_chars(option.begin() + kKey.size(), option.end(), mode, 8);
  if (error != std::errc{} || end != option.end() || mode > 0777) return std::nullopt;
  return static_cast<int>(mode);
}

}  // namespace

// A nearer FILE takes the place of a farther one with its path.
void Lowering::lower_fixtures() {
  for (const Directive* copy : layers_.each(COPY))
    emit<CopyStep>(copy, [&](CopyStep& step) { fill_copy(step, *copy); });
  std::map<std::string, std::pair<const Layer*, std::size_t>> declared;
  for (const Layer* layer : layers_.all()) {
    if (!layer->has(FILE)) continue;
    for (const Directive* fixture : Layers({}, *layer).each(FILE)) {
      const auto* step =
          make<FileStep>(fixture, [&](FileStep& made) { fill_fixture(made, *fixture); });
      if (step->path.pieces.empty()) continue;
      const std::string path = std::filesystem::path(step->path.outline()).lexically_normal();
      const auto [entry, is_new] = declared.try_emplace(path, layer, procedure_.steps.size());
      if (is_new) procedure_.steps.emplace_back();
      const Step*& place = procedure_.steps[entry->second.second];
      if (!is_new && std::exchange(entry->second.first, layer) == layer) {
        context_.diagnostics.add({Code::BadFixture, fixture->span,
                                  fmt::format("{} is declared twice", in_quotes(path)),
                                  "rename or remove one", place->span, "first declared here"});
      }
      place = step;
    }
  }
}

// A nearer MOCK takes the place of a farther one with its name.
void Lowering::lower_mocks() {
  std::map<std::string, std::pair<const Layer*, const MockStep*>> mocks;
  for (const Layer* layer : layers_.all()) {
    if (!layer->has(MOCK)) continue;
    for (const Directive* mock : Layers({}, *layer).each(MOCK)) {
      const auto* step = make<MockStep>(mock, [&](MockStep& made) { fill_mock(made, *mock); });
      const auto earlier = std::exchange(mocks[step->name], {layer, step});
      if (earlier.first == layer)
        context_.diagnostics.add(defined_twice(step->name, mock->span, earlier.second->span));
    }
  }
  for (const auto& entry : mocks) procedure_.steps.push_back(entry.second.second);
}

void Lowering::fill_mock(op::Mock& step, const Directive& directive) {
  const std::size_t header_end = directive.text.value().find('\n');
  const Directive header = narrowed_to(directive, directive.text.slice(0, header_end));
  const std::vector<std::string> words = templates_.fixed_words(header);
  step.name = join(words, " ");
  if (directive.escaped || words.size() != 1 ||
      step.name.find_first_of("/:") != std::string::npos || is_among(step.name, {"", ".."})) {
    context_.report(Code::BadArgument, header.span, "expected the name of a program on PATH",
                    "write it like `MOCK curl`, with its script indented below");
  } else if (bash::is_built_in(step.name)) {
    context_.report(Code::BadArgument, header.span,
                    "this is built into the shell, which would never call the mock",
                    "define a function of that name in a SOURCE file");
  }
  const Directive body =
      narrowed_to(directive, directive.text.slice(std::min(header_end, SIZE_MAX - 1) + 1));
  step.script = templates_.command(body);
  step.script.pieces.back().text += '\n';
  if (!step.script.pieces[0].text.starts_with("#!")) return;
  for (const Piece& piece : step.script.pieces) {
    if (!piece.value) continue;
    context_.report(Code::UnsafeValue, piece.value->span,
                    "a value cannot be kept as data in a script that names its own interpreter",
                    fmt::format("pass it as `ENV NAME={}`", piece.value->span.text()));
  }
}

void Lowering::fill_copy(op::Copy& step, const Directive& directive) {
  const std::vector<Template> paths = paths_of(directive, 2);
  step.from = paths[0];
  if (paths.size() == 1) return;
  step.to = paths[1];
  if (auto problem = copy_target_problem(paths[1].outline()))
    context_.report(Code::BadFixture, directive.text.span(), *problem, kWhereFixturesGo);
}

void Lowering::fill_fixture(op::File& step, const Directive& directive) {
  const std::string& text = directive.text.value();
  std::size_t header_end = text.find('\n');
  if (directive.escaped) header_end = std::min(header_end, text.find(" \""));
  const Text header = directive.text.slice(0, header_end);
  auto words = templates_.words(scope_.expand(header, false), directive);
  const auto mode = words.size() == 2 ? read_mode(words[1].word.outline()) : step.mode;
  if (words.empty() || words.size() > 2 || !mode) {
    context_.report(Code::BadArgument, header.span(), "expected a path, and perhaps a mode",
                    "write it like `FILE \"my script\" mode=755`, with its text indented below");
    return;
  }
  if (auto problem = fixture_path_problem(words[0].word.outline())) {
    context_.report(Code::BadFixture, header.span(), *problem, kWhereFixturesGo);
  }
  step.mode = *mode;
  step.path = std::move(words[0].word);
  const bool has_body = header_end != std::string::npos;
  const Text body = directive.text.slice(has_body ? header_end + 1 : text.size());
  step.text = templates_.plain(scope_.expand(body, directive.escaped));
  if (has_body && !directive.escaped) step.text.pieces.back().text += '\n';
}

}  // namespace tspec
