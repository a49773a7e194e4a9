// The fields of each kind of step, and ways to find steps by their type.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "runtime/plan/line_form.hpp"
#include "runtime/plan/plan.hpp"

namespace tspec {

using Steps = std::span<const Step* const>;

// A `background` field is the index of a BEFORE within its test.
namespace op {

// clang-format off
struct Nothing {};
struct Command { Template command; };
struct Text { Template text; };
struct Input { Template text; bool is_exact = false; };  // if not, a newline is Enter
struct Terminal { std::optional<Template> size; };
struct Path { Template path; };
struct Pattern { Template regex; };
struct Quantity { Template amount; };  // a duration, size or count, by its TextForm
struct Words { std::vector<Template> words; };
struct Names { std::vector<std::string> names; };
struct Condition { const Formula* condition = nullptr; };  // null means true
struct Value { const Formula* value = nullptr; };
struct Let { std::string name; const Formula* value = nullptr; };
struct NotedLet { Let let; bool is_first = false; };  // a later note counts if there was no value

struct Assignment { std::string name; Template value; };
struct Assignments { std::vector<Assignment> variables; };
struct Feature { std::string name; Template probe; };  // a leading ! requires absence
struct Features { std::vector<Feature> features; };
struct Skip { Template reason; const Formula* condition = nullptr; };
struct Flaky {
  Template reason;
  std::vector<std::string> suites;
  const Formula* condition = nullptr;
  std::optional<std::int64_t> until;  // Unix time
};
struct Build { Template command; std::optional<Template> limit; std::vector<const Step*> settings; };
struct Need { const Procedure* service = nullptr; };
enum class AtDeadline { Judged, JudgedUnlessSilent, Unchecked, MustHaveEnded };
struct TimeoutOk { AtDeadline output = AtDeadline::Unchecked; };
struct Samples { std::optional<Template> count; };
struct DisabledChecks { std::string reason; std::vector<std::string> checks; };

struct Draw { std::string name; const Formula* generator = nullptr; std::size_t variable = 0; bool is_state = false; };
struct Search { const Procedure* example = nullptr; std::vector<const Step*> subjects; };
struct Action { std::string name; const Formula* guard = nullptr; const Procedure* procedure = nullptr; Span span; };
// Lines of the suite as they are written, which change no verdict.
struct Source { std::string text; };
struct Actions { std::vector<Action> actions; std::optional<Template> most; Source preamble; };
struct Change { std::size_t variable = 0; const Formula* value = nullptr; };
struct NextState { std::vector<Change> changes; };
struct CommandSubject { Template command; std::vector<const Step*> settings; std::size_t parameters = 0; };
struct NativeSubject {
  Template library;
  std::string function;
  std::string signature;  // one CType per character
  const Formula* call = nullptr;
};

// A Markdown or cram file that is the test.
struct Document { std::string folder; std::string file; bool is_cram = false; };
struct Mock { std::string name; Template script; };
struct Copy { Template from; std::optional<Template> to; };
struct File { Template path; Template text; int mode = 0644; };
struct Background { std::size_t background = 0; };
struct BackgroundCommand { Template command; std::size_t background = 0; };
struct BackgroundLine { Template regex; std::size_t background = 0; };
struct BackgroundPort { Template port; std::size_t background = 0; };
struct BackgroundProgram {
  std::optional<Template> first_word;  // of its command
  std::optional<Template> last_word;
  std::size_t background = 0;
};

struct Scrub { Template regex; Template replacement; };
struct ExitCheck { std::optional<Template> code; };  // 0 by default
struct TextCheck { Template text; Stream stream = Stream::Both; };
struct NoMatchCheck { Template regex; Stream stream = Stream::Both; bool forbids_own_text = false; };
// A text as its author wrote it, for --update: literal parts, which have no name, and placeholders,
// VARs included. Empty if there is no placeholder.
struct WrittenPart { std::string name; Template text; };
using Written = std::vector<WrittenPart>;
// If it is exact, even the last newline counts.
struct SnapshotCheck { Template text; Stream stream = Stream::Both; bool is_exact = false; Written written; };
struct FileCheck { Template path; Stream stream = Stream::Both; bool is_exact = false; };
struct TreeCheck { Template folder; Template golden; };

struct ExpectedLine {
  LineForm form;
  Template text;  // without its markers
  std::optional<std::string> verbatim;  // a line that it also matches
  Span span;
  Written written;
};
struct LinesCheck { std::vector<ExpectedLine> lines; Stream stream = Stream::Both; };
struct ScreenCheck { std::vector<ExpectedLine> lines; std::vector<const Step*> scrubs; };
// A command of a transcript, or a file that its Markdown page writes at that point.
struct Exchange {
  Template command;  // or that file's text
  std::optional<std::string> file;
  std::vector<ExpectedLine> lines;
  std::size_t blank_lines = 0;  // after those; they may be output, or only set the next command off
  int exit_code = 0;
  Dialect dialect = Dialect::Suite;
  Stream stream = Stream::Both;
  std::optional<std::int64_t> timeout;  // nanoseconds
  Span span;
  Span exit_code_line;
};
struct Transcript { std::vector<Exchange> exchanges; std::vector<const Step*> scrubs; };
// clang-format on

}  // namespace op

template <Op Code, typename Arguments>
struct TypedStep final : Step, Arguments {
  using Fields = Arguments;
  static constexpr Op kOp = Code;
};

#define SETTING(name, Type, Fields, ...) using Type = TypedStep<Op::name, op::Fields>;
#define OPERATION SETTING
#include "runtime/plan/operations.def"

// Downcast by step type or by fields: as<RunStep>(step), as<op::Command>(step). Null on mismatch.
template <typename Wanted>
const Wanted* as(const Step& step) {
  if constexpr (std::is_base_of_v<Step, Wanted>) {
    return step.op == Wanted::kOp ? static_cast<const Wanted*>(&step) : nullptr;
  } else {
    return dynamic_cast<const Wanted*>(&step);
  }
}

template <typename... Wanted>
bool is(const Step* step) {
  return (as<Wanted>(*step) || ...);
}

// The first, or null.
template <typename Wanted>
const Wanted* find_step(Steps steps) {
  const auto found = std::ranges::find_if(steps, is<Wanted>);
  return found == steps.end() ? nullptr : as<Wanted>(**found);
}

template <typename Wanted>
std::vector<const Wanted*> find_steps(Steps steps) {
  std::vector<const Wanted*> found;
  for (const Step* step : steps) {
    if (const auto* wanted = as<Wanted>(*step)) found.push_back(wanted);
  }
  return found;
}

// Whether it starts a command under test, and so one of the manual's steps.
inline bool starts_command(const Step* step) { return is<RunStep, TranscriptStep>(step); }

// Whether it is a part of a dialogue that can fail by what the command shows.
inline bool is_dialogue_check(const Step* step) {
  return is<AwaitTextStep, AwaitScreenStep, AwaitTrueStep>(step);
}

inline constexpr std::string_view kHowToKeepValue =
    "keep text in a named group, as in `EXPECT (?P<before>.+)`, or copy it to a file in a step";

// The shell command that a step of the test itself runs, or null.
const Template* command_of(const Step& step);

// Generic access to a step's fields. A list or an optional is visited as its size and then its
// items. Null pointers are visited too. Spans and Written texts are not, as they change no verdict.
using Field = std::variant<const Template*, const Formula*, const Step*, const Procedure*,
                           std::string_view, Stream, std::int64_t>;
void for_each_field(const Step& step, const std::function<void(Field)>& visit);
// The step's own templates, and its plain strings converted to templates.
std::vector<Template> texts_of(const Step& step);

// Visits the step's formulas, including those of its nested settings.
void for_each_formula(const Step& step, const std::function<void(const Formula&)>& visit);
Needs needs_of(const Step& step);
Needs needs_of_steps(Steps steps);

// The procedures that its steps call.
std::vector<const Procedure*> inner_procedures(const Step& step);
// The steps in running order, including those of a property's example and of its actions.
std::vector<const Step*> all_steps(const Procedure& procedure);

// Includes transitive dependencies, each once.
std::vector<const Procedure*> services_needed_by(std::vector<const Procedure*> procedures);

}  // namespace tspec
