#include "runtime/attempt/explanations.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "base/keys.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/variables.hpp"
#include "runtime/shell/missing_files.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSearchedOutput = 16384;
constexpr std::size_t kLongestQuote = 200;

// The last line near the end of `output` that holds one of `phrases` and satisfies `is_wanted`.
std::string_view last_line_with(std::string_view output, std::initializer_list<const char*> phrases,
                                const std::function<bool(std::string_view)>& is_wanted = {}) {
  const auto lines = split(last_bytes(output, kSearchedOutput), "\n");
  const auto found = std::find_if(lines.rbegin(), lines.rend(), [&](std::string_view line) {
    return std::ranges::any_of(phrases, [&](const char* each) { return contains(line, each); }) &&
           (!is_wanted || is_wanted(line));
  });
  return found == lines.rend() ? std::string_view() : *found;
}

bool is_path_letter(unsigned char c) { return is_name_letter(c) || c == '/' || c == '-'; }

bool has_word(std::string_view text, std::string_view word, bool (*is_letter)(unsigned char)) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_letter(text[at - 1])) && (end == text.size() || !is_letter(text[end])))
      return true;
  }
  return false;
}

std::string advice_for(const std::string& word, bool is_file, bool is_program) {
  const fs::path path = fs::path(word).lexically_normal();
  std::string fix = "COPY " + path.native();
  if (!is_file || path.has_parent_path()) fix += " " + path.native();
  if (is_program) fix = "BIN " + (path.has_parent_path() ? path.parent_path().native() : ".");
  return fmt::format("`{}` is in the root; write `{}` or `{{{{ROOT}}}}/{}`", word, fix,
                     path.native());
}

void explain_not_found(const EndedCommand& command, std::string_view output,
                       std::vector<Note>& notes) {
  const std::string_view said = last_line_with(output, {"not found", "No such file", "denied"});
  if (said.empty()) return;
  notes.push_back({"cause", clipped(said, kLongestQuote)});
  if (contains(said, " ./") && contains(said, "denied"))
    notes.push_back({"hint", "make a fixture executable with `FILE name mode=755`"});
  // As in "sh: 1: NAME: not found".
  const auto parts = split(said, ": ");
  if (parts.size() < 3 || !said.ends_with("not found")) return;
  const std::string_view name = parts[parts.size() - 2];
  if (!command.is_strict && (name == "[[" || name == "source")) {
    notes.push_back({"hint", "this needs bash, which is the default; remove the SHELL"});
  } else if (contains(name, " ") && !contains(name, "/")) {
    notes.push_back({"hint",
                     "the shell got this as one word, as it does text in quotes and a value; "
                     "for several words, use a VAR or a column of type `words`"});
  }
}

// Returns how the sentence about the exit code goes on, if the failure has more to say.
std::string_view explain_failure(const EndedCommand& command, std::string_view output,
                                 std::vector<Note>& notes) {
  using enum bash::Failure::Kind;
  const bash::Failure& failure = *command.exit.failure;
  if (!failure.command.empty() && failure.command != trim(command.script)) {
    const std::string place = failure.place();
    notes.push_back({"failed", fmt::format("{}{}{}{}", place, place.empty() ? "" : ": ",
                                           failure.kind == Succeeded ? "! " : "",
                                           clipped(failure.command, kLongestQuote))});
  }
  if (failure.kind == Succeeded) notes.push_back({"cause", "the command after `!` succeeded"});
  if (failure.kind == Undecided) {
    notes.push_back({"cause", "grep has matched, yet this failure makes the condition false"});
    notes.push_back({"fix", "if it may fail, write `{ command || true; } | grep`"});
  }
  if (failure.kind == ShellError || failure.is_of_preparation(output)) {
    const std::string_view said =
        failure.cause.empty() ? last_line_with(output, {": line ", "bash: "}) : failure.cause;
    if (!said.empty()) notes.push_back({"cause", clipped(said, kLongestQuote)});
    return {};
  }
  if (failure.has_reader && failure.status == 1 && failure.command.starts_with("diff "))
    notes.push_back(
        {"fix", "if the files are meant to differ, write `{ diff a b || test $? = 1; } |`"});
  if (!failure.has_reader || !command.exit.is_orderly() ||
      last_line_with(output, {"roken pipe", "EPIPE"}).empty())
    return {};
  notes.push_back({"fix",
                   "let the next stage read to the end, as `sed -n 1p` does and `head -1` does "
                   "not; or write to a file first"});
  return " after its reader had gone";
}

}  // namespace

std::set<std::string> relative_words(std::string_view script) {
  constexpr std::string_view kBreaks = " \t\n;|&<>()=\"'`";
  constexpr std::size_t kMostWords = 200;
  std::set<std::string> words;
  while (!script.empty() && words.size() < kMostWords) {
    const std::string_view word = script.substr(0, script.find_first_of(kBreaks));
    script.remove_prefix(std::min(word.size() + 1, script.size()));
    if (!word.starts_with('/') && word.find_first_not_of("./") != std::string_view::npos)
      words.emplace(word);
  }
  return words;
}

Finding explain_exit(Execution& execution, const EndedCommand& command, std::string_view output,
                     Finding finding, std::string_view subject, std::string_view ending) {
  const Exit& exit = command.exit;
  const std::string_view reason =
      exit.failure ? explain_failure(command, output, finding.notes) : "";
  finding.message = fmt::format("{}{}", exit.describe(subject), reason.empty() ? ending : reason);
  if (!exit.is_orderly() && exit.fatal_signal() == 0 && !exit.is_shell_error())
    explain_not_found(command, output, finding.notes);
  if (auto advice = find_file_left_in_root(execution, command, output))
    finding.notes.push_back({"hint", std::move(*advice)});
  return finding;
}

Finding explain_helper(Execution& execution, const Command& command, Finding finding,
                       std::string_view subject, std::string_view ending) {
  return explain_exit(execution, command, command.streams[0].text(), std::move(finding), subject,
                      ending);
}

std::optional<std::string> find_file_left_in_root(Execution& execution, const EndedCommand& command,
                                                  std::string_view output) {
  const std::string& root = execution.worker().world.root;
  const bool has_failed = command.exit.code != 0;
  if (command.folder == root ||
      (!has_failed && !contains(last_bytes(output, kSearchedOutput), "No such file")))
    return std::nullopt;
  std::error_code unreadable;
  const bool hides_errors =
      output.empty() && (contains(command.script, "2>") || contains(command.script, "&>"));
  // In an empty folder it cannot be about a file of its own, even if it does not say what it
  // misses.
  const bool may_not_say = has_failed && !contains(command.script, root) &&
                           !has_word(command.script, "cd", is_name_letter) &&
                           (hides_errors || fs::is_empty(command.folder, unreadable));
  for (const std::string& word : relative_words(command.script)) {
    const fs::path in_root = fs::path(root) / word;
    if (!fs::exists(in_root, unreadable) || fs::exists(fs::path(command.folder) / word, unreadable))
      continue;
    const bool is_file = fs::is_regular_file(in_root, unreadable);
    const bool is_program = is_file && access(in_root.c_str(), X_OK) == 0;
    const auto names_it = [&](std::string_view line) {
      return has_word(line, word, is_path_letter);
    };
    // A bare word may as well be a subcommand, or a program on PATH.
    if ((may_not_say && (contains(word, "/") || (is_file && !is_program))) ||
        !last_line_with(output, {"No such file", "command not found"}, names_it).empty())
      return advice_for(word, is_file, is_program);
  }
  return std::nullopt;
}

std::optional<Finding> find_missing_input(Execution& execution, const EndedCommand& command,
                                          std::string_view output, Span span) {
  auto advice = execution.settings().commands.cwd
                    ? std::nullopt
                    : find_file_left_in_root(execution, command, output);
  if (!advice) {
    auto missing =
        command.exit.code == 0 && !contains(command.script, "! ")
            ? std::nullopt
            : bash::missing_script_in(last_bytes(output, kSearchedOutput), command.script);
    if (!missing) return std::nullopt;
    return Finding{"shell-error", span, std::move(*missing)};
  }
  return Finding{
      "wrong-folder",
      span,
      std::move(*advice),
      {{"note",
        "a test runs in an empty folder; if this is meant to be missing, say `CWD {{TMP}}`"}}};
}

std::optional<Finding> find_hidden_failure(const Exit& exit, Span span, std::string_view next) {
  const auto& failure = exit.failure;
  if (!failure || (!failure->is_early && failure->second_failure.empty())) return std::nullopt;
  const Note first{"failed", join({failure->place(), failure->command}, ": ")};
  if (failure->is_early) {
    const std::string fix = fmt::format(
        "put what follows it in {}, or handle it with `|| test $? = 1`; in a loop or a helper, `|| "
        "exit` says that it is meant",
        next);
    return Finding{
        "exit-code", span, "the failure came before the last command", {first, {"fix", fix}}};
  }
  return Finding{"exit-code",
                 span,
                 "two stages or jobs failed, and only one can be expected",
                 {first, {"failed", failure->second_failure}}};
}

std::vector<Note> explain_withheld_variables(Execution& execution) {
  constexpr std::size_t kMostNotes = 3;
  constexpr std::size_t kShortestName = 3;
  // These are set for the test in any case, or by bash.
  constexpr std::array kAlwaysSet = {"HOME",  "TMPDIR", "PWD",      "OLDPWD",
                                     "SHELL", "SHLVL",  "HOSTNAME", "_"};
  std::string texts;
  std::set<std::string_view> set_by_env;
  for (const Step* step : all_steps(*execution.test().procedure)) {
    if (const auto* env = as<EnvStep>(*step)) {
      for (const op::Assignment& variable : env->variables) set_by_env.insert(variable.name);
    }
    if (const auto* transcript = as<TranscriptStep>(*step)) {
      for (const op::Exchange& exchange : transcript->exchanges)
        texts += exchange.command.outline() + "\n";
    }
    // These two have the user's variables.
    if (is<RequireStep, FingerprintStep>(step)) continue;
    if (!command_of(*step) && !is<FileStep, ProgramStep>(step)) continue;
    const Template text = texts_of(*step).back();
    for (const Piece& piece : text.pieces) texts += piece.text + "\n";
  }
  std::string printed;
  for (const Log& log : execution.result.logs) printed += log.head + "\n" + log.tail + "\n";

  const std::vector<std::string> given =
      execution.settings().commands.test_variables(execution.worker());
  std::vector<Note> notes;
  for (const std::string& entry : users_variables()) {
    const std::string name(variable_name(entry));
    if (name.empty() || set_by_env.contains(name) || find_variable(given, name) ||
        std::ranges::count(kAlwaysSet, name) > 0 || contains(texts, name + "="))
      continue;
    const auto mentions = [&](const std::string& word) {
      return has_word(texts, word, is_name_letter);
    };
    const bool is_distinctive =
        name.size() >= kShortestName && std::isupper(name[0]) && !parse_signal(name);
    // In quotes, as a program reads it.
    if (!mentions("$" + name) && !mentions("${" + name) &&
        !(is_distinctive &&
          (mentions('"' + name) || mentions('\'' + name) || mentions("env." + name) ||
           mentions("printenv " + name) || has_word(printed, name, is_name_letter))))
      continue;
    notes.push_back(
        {"hint",
         fmt::format("`{0}` is set for tspec but not for the test; add `KEEP_ENV {0}`", name)});
    if (notes.size() == kMostNotes) break;
  }
  return notes;
}

Log describe_environment(Execution& execution, const Launch& launch) {
  const std::vector<std::string> inherited = inherited_environment();
  std::vector<std::string> lines;
  for (const std::string& entry : launch.environment) {
    const std::string_view name = variable_name(entry);
    const bool is_users =
        execution.settings().commands.keeps(name) && std::ranges::count(inherited, entry) > 0;
    lines.push_back(is_users ? fmt::format("{} (kept)", name) : entry);
  }
  std::ranges::sort(lines);
  return make_log("folder and variables", launch.folder + "\n" + join(lines, "\n") + "\n");
}

}  // namespace tspec
