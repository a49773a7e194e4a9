#include "runtime/shell/missing_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/shell/quoting.hpp"

namespace tspec::bash {
namespace {

using enum Token::Kind;

// Each list has commas between its items.
struct Interpreter {
  std::string_view name;                // a version may follow it
  std::string_view complaints;          // each is followed by what is missing
  std::string_view valued_options;      // these take the next word
  std::string_view scriptless_letters;  // of options with which no word is a script's path
  int status_without_script = 2;
  bool may_omit_extension = false;
  bool searches_path = false;
};

constexpr auto kInterpreters = std::to_array<Interpreter>(
    {{"python",
      ": can't open file ',: No module named ,finding module specification for ',: can't find "
      "'__main__' module in '",
      "-W,-X,--check-hash-based-pycs", "cm"},
     {"bash", "bash: ", "-o,-O", "cs", 127, false, true},
     {"sh", ": 0: cannot open ", "-o", "cs"},
     {"dash", ": 0: cannot open ", "-o", "cs"},
     {"perl", "Can't open perl script \"", "-I", "eES"},
     {"ruby", ": No such file or directory -- ", "-I,-r,-E", "eSCX", 1},
     {"node", "Error: Cannot find module '", "-r,--require,--import", "ep", 1, true}});

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_call_of(const Interpreter& interpreter, std::string_view word) {
  const std::string_view name = file_name(word);
  return name.starts_with(interpreter.name) &&
         name.find_first_not_of("0123456789.", interpreter.name.size()) == std::string_view::npos;
}

const Interpreter* interpreter_called(std::string_view word) {
  const auto* found =
      std::ranges::find_if(kInterpreters, [&](const auto& each) { return is_call_of(each, word); });
  return found == kInterpreters.end() ? nullptr : found;
}

// An assignment, or a part of a command such as `timeout -s KILL 5`, which starts the rest here.
bool may_precede_program(std::string_view word) {
  if (word.starts_with("-C") || word.starts_with("--chdir")) return false;
  return contains(word, "=") || word.find_first_of("-0123456789") == 0 ||
         word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string_view::npos ||
         is_among(file_name(word),
                  {"command", "env", "exec", "nice", "nohup", "stdbuf", "timeout"});
}

// How many words the option takes, with itself. Nothing if no script is sure to follow.
std::optional<std::size_t> words_of_option(const Interpreter& interpreter,
                                           std::string_view option) {
  const auto takes_value = [&](std::string_view name) {
    return std::ranges::count(split(interpreter.valued_options, ","), name) > 0;
  };
  if (takes_value(option)) return 2;
  if (takes_value(option.substr(0, 2)) || option == "--" ||
      (option.starts_with("--") && contains(option, "=")))
    return 1;
  // An unknown long option may take the next word.
  if (option == "-" || option.starts_with("--") ||
      option.find_first_of(interpreter.scriptless_letters) != std::string_view::npos)
    return std::nullopt;
  if (!takes_value(fmt::format("-{}", option.back()))) return 1;
  // As in `-euo pipefail`, and unlike `-MCGI`.
  return std::islower(static_cast<unsigned char>(option[1])) ? std::optional(2) : std::nullopt;
}

struct Stage {
  std::vector<Token> words;
  int status = 0;
  bool redirects_errors = false;
};

std::string describe_missing(std::string_view interpreter, std::string_view script) {
  return fmt::format(
      "the program never ran: {} cannot find {}; if that is meant, handle it with `||`",
      interpreter, script);
}

// `words` are those of the stage, from its program on.
std::optional<std::string> missing_script_among(std::span<const Token> words, const Stage& stage) {
  const auto program = words.begin();
  if (program->kind == StandIn) return std::nullopt;
  const Interpreter* interpreter = interpreter_called(program->text);
  if (!interpreter) return std::nullopt;
  if (const auto name = std::ranges::find(words, NoModule, &Token::kind); name != words.end())
    return describe_missing("python", "the module " + name->text);
  for (words = {program + 1, words.end()}; !words.empty() && words[0].text.starts_with('-');) {
    const auto count = words_of_option(*interpreter, words[0].text);
    if (!count || words[0].kind == Unexpanded) return std::nullopt;
    words = words.subspan(std::min(*count, words.size()));
  }
  if (words.empty()) return std::nullopt;
  const auto& [kind, script] = words[0];
  if (kind == Unexpanded && !script.starts_with("<(") && stage.redirects_errors &&
      stage.status == interpreter->status_without_script) {
    return fmt::format(
        "the program may never have run: {} also exits with {} if it cannot find its script; put "
        "that path in a variable first",
        interpreter->name, stage.status);
  }
  // As in `bash +x`.
  if (kind == File || kind == Unexpanded || script.starts_with('+') ||
      (kind != NoFile && interpreter->searches_path) ||
      (interpreter->may_omit_extension && !contains(file_name(script), ".")))
    return std::nullopt;
  return describe_missing(interpreter->name, script);
}

bool is_exit_status_option(std::string_view word) {
  return word == "--exit-status" || (word.starts_with('-') && contains(word, "e") &&
                                     word.find_first_of("- ", 1) == std::string_view::npos);
}

std::optional<std::string> missing_in_stage(const Stage& stage, Needs needs) {
  const std::vector<Token>& words = stage.words;
  const int status = stage.status;
  const auto program = std::ranges::find_if_not(words, may_precede_program, &Token::text);
  if (program == words.end()) return std::nullopt;
  const std::string& name = program->text;
  if (needs.compared_files && status == 2 && is_comparison(name))
    return fmt::format("`{}` exited with 2, so it could not tell; is a file missing?", name);
  const bool is_status_of_jq = status >= 2 && status <= 5;
  // Its 4 may stand for no result, or for input that is not JSON.
  if (needs.compared_files && is_status_of_jq && is_jq(name) &&
      std::ranges::any_of(words, is_exit_status_option, &Token::text)) {
    return fmt::format(
        "`jq -e` exited with {}, so it could not tell; it needs JSON, and a filter that gives true "
        "or false, such as any(...)",
        status);
  }
  if (is_status_of_jq && status > 2) return std::nullopt;
  // A file that is loaded may fail by itself.
  const bool is_loaded =
      is_among(name, {".", "source"}) && (program + 1 == words.end() || program[1].kind != NoFile);
  if (needs.preparations && status != 0 && is_preparation(name) && !is_loaded)
    return fmt::format("the program never ran: `{}` failed; if it may, test it with `if`", name);
  return missing_script_among({program, words.end()}, stage);
}

// What stands before it may have run in another folder, or not at all.
std::span<const Token> last_pipeline(std::span<const Token> tokens) {
  const auto ends_pipeline = [](const Token& token) {
    return token.kind == Operator && is_among(token.text, {";", "&", "&&", "||"});
  };
  while (!tokens.empty() && ends_pipeline(tokens.back())) tokens = tokens.first(tokens.size() - 1);
  return {std::find_if(tokens.rbegin(), tokens.rend(), ends_pipeline).base(), tokens.end()};
}

// Whether the interpreter is given a word that ends in this name, or a variable as its script.
bool is_script_of(const Interpreter& interpreter, std::string_view name, std::string_view command) {
  std::string bare(command);
  std::erase_if(bare, [](char c) { return c == '\'' || c == '"'; });
  std::ranges::replace_if(bare, [](char c) { return contains("\t\n;|&<>()", {&c, 1}); }, ' ');
  bool is_named = false;
  bool is_awaited = false;
  for (const std::string_view word : split(bare, " ")) {
    if (word.empty() || word.starts_with('-')) continue;
    if ((is_named && file_name(word) == name) ||
        (is_awaited && file_name(word).starts_with('$') && !interpreter.searches_path))
      return true;
    is_awaited = is_call_of(interpreter, word);
    // What follows another script is that one's argument.
    is_named = is_awaited || (is_named && !contains(word, "."));
  }
  return false;
}

}  // namespace

std::string_view program_among(std::span<const std::string_view> words) {
  const auto word = std::ranges::find_if_not(words, may_precede_program);
  return word == words.end() ? "" : *word;
}

bool may_start_interpreter(std::span<const std::string_view> words) {
  const std::string_view program = program_among(words);
  const auto text = literal_text(program);
  return text ? interpreter_called(*text) != nullptr : program != "[";
}

bool is_preparation(std::string_view name) {
  return is_among(name, {"cd", "pushd", "popd", ".", "source"});
}

bool is_jq(std::string_view program) { return file_name(program) == "jq"; }

bool is_comparison(std::string_view program) {
  return is_among(file_name(program), {"grep", "egrep", "fgrep", "bzgrep", "xzgrep", "zgrep", "rg",
                                       "diff", "zdiff", "cmp", "zcmp"});
}

std::optional<std::string> missing_file_among(const std::vector<Token>& tokens,
                                              const std::vector<int>& statuses, Needs needs) {
  const std::span<const Token> pipeline = last_pipeline(tokens);
  // In these, `<` compares.
  if (std::ranges::any_of(pipeline, [](auto& token) { return is_among(token.text, {"]]", "))"}); }))
    return std::nullopt;
  Stage stage;
  std::size_t ended = 0;
  const auto end_stage = [&] {
    stage.status = ended < statuses.size() ? statuses[ended++] : 0;
    return missing_in_stage(std::exchange(stage, {}), needs);
  };
  for (auto token = pipeline.begin(); token != pipeline.end(); ++token) {
    const std::string_view text = token->text;
    stage.redirects_errors |= token->kind == Operator &&
                              (text.starts_with("2>") || text.starts_with("&>") || text == "|&");
    if (token->kind != Operator) {
      stage.words.push_back(*token);
    } else if (text.find_first_of("<>") == std::string_view::npos) {
      if (auto missing = end_stage()) return missing;
    } else if (++token == pipeline.end()) {
      break;
    } else if (needs.redirected_files && token->kind == NoFile && !text.ends_with('&') &&
               text != "<<<") {
      return fmt::format("the program never ran: cannot open {}", token->text);
    }
  }
  return end_stage();
}

std::optional<std::string> missing_script_in(std::string_view output, std::string_view command) {
  for (const Interpreter& interpreter : kInterpreters) {
    for (const std::string_view complaint : split(interpreter.complaints, ",")) {
      const auto parts = split(output, complaint);
      for (std::size_t i = 1; i < parts.size(); ++i) {
        // The program may say the same of a plug-in.
        const std::string_view speaker = parts[i - 1].substr(parts[i - 1].rfind('\n') + 1);
        if (complaint == ": No module named " && !is_call_of(interpreter, speaker)) continue;
        std::string_view path = parts[i];
        path = path.substr(0, std::min({path.find_first_of("'\":\r\n"), path.find(" (LoadError"),
                                        path.find(".__main__;")}));
        if (is_script_of(interpreter, file_name(path), command))
          return describe_missing(interpreter.name, path);
      }
    }
  }
  return std::nullopt;
}

bool has_redirection_error(std::string_view output) {
  return std::ranges::any_of(split(output, "\n"), [](std::string_view line) {
    return contains(line, ": line ") &&
           (line.starts_with("bash: ") || line.starts_with("environment: ") ||
            contains(line, ".source")) &&
           is_among(line.substr(line.rfind(": ")),
                    {": No such file or directory", ": Permission denied", ": Is a directory",
                     ": Not a directory", ": Read-only file system", ": ambiguous redirect"});
  });
}

}  // namespace tspec::bash
