#include "driver/named_inputs.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "compiler/expand/dependencies.hpp"
#include "driver/script_words.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Stands for a value that only a run would show.
constexpr std::string_view kAnyValue = "\1";
// Stands for the test's own folder, and so must not exist.
constexpr std::string_view kOwnFolder = "/dev/null/tmp";

class InputFiles {
 public:
  void add(const fs::path& path, bool may_be_glob, const Test& test, Span span) {
    if (!seen_.emplace(path, may_be_glob).second) return;
    std::error_code missing;
    if (fs::is_regular_file(path, missing)) {
      found.try_emplace(fs::canonical(path, missing),
                        fmt::format("{} at {}", test.identity.id, span.location()));
      return;
    }
    if (!may_be_glob || path.native().find_first_of("*?[\1") == std::string::npos) return;
    fs::path folder = path;
    while (folder.has_relative_path() && !fs::exists(folder, missing))
      folder = folder.parent_path();
    // As in `/**`, which starts a comment.
    if (!folder.has_relative_path()) return;
    const std::string pattern =
        replace_all(path.lexically_relative(folder).native(), kAnyValue, "*");
    try {
      for (const std::string& name : find_glob(folder, pattern))
        add(folder / name, false, test, span);
    } catch (const fs::filesystem_error&) {
      return;  // the test could not list it either
    }
  }

  NamedInputs found;

 private:
  std::set<std::pair<std::string, bool>> seen_;
};

// Follows the steps of one test or service.
class InputFinder : EvaluationContext {
 public:
  InputFinder(const Test& test, const Test& blamed, const Plan& plan, InputFiles& files)
      : blamed_(blamed),
        root_(plan.world->root),
        files_(files),
        steps_(all_steps(*test.procedure)),
        evaluator_(*plan.world, plan.code, test, *this, arena_) {
    variables_ = {{"PWD", "."}, {"TESTDIR", std::string(test.procedure->folder)}};
  }

  // Unless it `calls_read`, only the values in its texts need computing.
  void find(bool calls_read) {
    const auto* document = find_step<DocumentStep>(steps_);
    if (const auto* cwd = find_step<CwdStep>(steps_)) start_ = root_ / render(cwd->path);
    if (document && document->is_cram) start_ = fs::path(kOwnFolder) / document->file;
    for (const CopyStep* copy : find_steps<CopyStep>(steps_)) {
      span_ = copy->span;
      const fs::path from = root_ / render(copy->from);
      files_.add(from, false, blamed_, span_);
      copies_.emplace_back(plain(kOwnFolder / fs::path(copy->to ? render(*copy->to) : "")), from);
    }
    for (const Step* step : steps_) {
      span_ = step->span;
      folder_ = start_;
      if (calls_read)
        for_each_formula(*step, [&](const Formula& formula) { note_reads_of(formula, *step); });
      follow(*step);
    }
  }

 private:
  std::string folder() override { return std::string(kOwnFolder); }
  std::string home() override { return folder() + "-home"; }
  const CommandResult& outcome() override { return no_result_; }
  void note_read_path(const std::string& path) override { files_.add(path, false, blamed_, span_); }

  static fs::path plain(const fs::path& path) {
    return (path / "").lexically_normal().parent_path();
  }

  void note_reads_of(const Formula& formula, const Step& step) try {
    if (formula.draws == 0 && !as<op::CommandSubject>(step) &&
        !is<NativeSubjectStep, SearchStep>(&step))
      evaluator_.evaluate(formula);
  } catch (const EvaluationError&) {
    return;  // it needs more of the run
  }

  std::string render(const Template& text) {
    return join(text.pieces, "", [&](const Piece& piece) {
      const bool is_late = piece.value && (piece.value->stage > kStarted || piece.value->draws > 0);
      try {
        return is_late ? piece.text + std::string(kAnyValue) : evaluator_.render(piece);
      } catch (const EvaluationError&) {
        return piece.text + std::string(kAnyValue);
      }
    });
  }

  void follow(const Step& step) {
    if (const Template* command = command_of(step); command && !is<RequireStep>(&step)) {
      follow_script(render(*command));
    } else if (const auto* transcript = as<TranscriptStep>(step)) {
      for (const op::Exchange& exchange : transcript->exchanges) {
        span_ = exchange.span;
        exchange.file ? follow_text(render(exchange.command))
                      : follow_script(render(exchange.command));
      }
    } else if (const auto* env = as<EnvStep>(step)) {
      for (const auto& [name, value] : env->variables)
        follow_text(variables_[name] = render(value));
    } else if (const auto* file = as<FileStep>(step)) {
      written_.insert(plain(kOwnFolder / fs::path(render(file->path))));
      follow_text(render(file->text));
    } else if (const auto* mock = as<MockStep>(step)) {
      follow_script(render(mock->script));
    } else if (is<SourceStep, InputsStep>(&step)) {
      for (const Template& path : texts_of(step)) note_read_path(root_ / render(path));
    }
  }

  void follow_text(std::string text) {
    note_word({ScriptWord::Kind::Argument, std::move(text), true});
  }

  void follow_script(const std::string& script) {
    using enum ScriptWord::Kind;
    // Otherwise the names that `ls` or `echo` prints go to no other program.
    const bool passes_names = contains(script, "$(") || contains(script, "`") ||
                              contains(script, "xargs") || contains(script, "read ");
    std::string program;
    std::vector<fs::path> outer_folders;
    for (ScriptWord& word : words_of_script(replace_all(script, "$(pwd)", "."))) {
      word.text = with_variables(word.text);
      if (word.kind == Program) program = word.text;
      if (word.kind == Open) {
        outer_folders.push_back(folder_);
      } else if (word.kind == Close && !outer_folders.empty()) {
        folder_ = outer_folders.back();
        outer_folders.pop_back();
      } else if (word.kind == Output) {
        written_.insert(plain(folder_ / word.text));
      } else if (passes_names ||
                 !is_among(program, {"[", "[[", "echo", "ls", "printf", "rm", "test", "touch"})) {
        follow_word(word, program);
      }
    }
  }

  void follow_word(const ScriptWord& word, const std::string& program) {
    const bool is_argument = word.kind == ScriptWord::Kind::Argument;
    const std::size_t sign = word.text.find('=');
    if (sign != std::string::npos && (!is_argument || program == "export"))
      variables_[word.text.substr(0, sign)] = word.text.substr(sign + 1);
    // In the place of a program it is a pattern of `case`.
    if (is_argument || word.text != "*") note_word(word);
    if (!is_argument) return;
    const fs::path path = plain(folder_ / word.text);
    if (is_among(program, {"cd", "pushd"})) folder_ = path;
    std::error_code missing;
    if (is_among(program, {"cp", "ln", "rsync"}) && fs::is_directory(path, missing)) {
      copies_.emplace_back(folder_, path);
      copies_.emplace_back(folder_ / path.filename(), path);
    }
  }

  std::string with_variables(std::string_view text) const {
    static const Regex expansion(R"(\$(?:(\w+)|\{([^{}]*)\}))");
    constexpr std::size_t kLongestValue = 4096;
    if (!contains(text, "$")) return std::string(text);
    std::string result;
    std::size_t done = 0;
    expansion.for_each_match(text, [&](const RegexMatch& match) {
      const auto known =
          variables_.find((match.groups[1] ? match.groups[1] : match.groups[2])->in(text));
      const bool is_known = known != variables_.end() && known->second.size() < kLongestValue;
      result.append(text, done, match.begin - done).append(is_known ? known->second : kAnyValue);
      done = match.end;
    });
    return result.append(text, done);
  }

  void note_word(const ScriptWord& word) {
    for (const std::string& written : possible_paths(word)) {
      const fs::path path = plain(folder_ / written);
      const std::string name = path.filename();
      // `$name.in` says something about the file, and `$name` nothing.
      if (written_.contains(path) ||
          (contains(name, kAnyValue) && name.find_first_not_of("\1.") == std::string::npos))
        continue;
      const bool may_be_glob =
          !word.is_quoted || contains(written, "/") || contains(written, kAnyValue);
      if (!lies_in(path, kOwnFolder)) files_.add(path, may_be_glob, blamed_, span_);
      for (const auto& [copy, original] : copies_) {
        if (lies_in(path, copy))
          files_.add(original / path.lexically_relative(copy), may_be_glob, blamed_, span_);
      }
    }
  }

  const Test& blamed_;
  fs::path root_;
  InputFiles& files_;
  std::vector<const Step*> steps_;
  Arena arena_;
  Evaluator evaluator_;
  CommandResult no_result_;
  Span span_;
  fs::path start_ = kOwnFolder;
  fs::path folder_;
  std::map<std::string, std::string, std::less<>> variables_;
  std::vector<std::pair<fs::path, fs::path>> copies_;  // of folders, each with its original
  std::set<fs::path> written_;                         // by the test, before it reads them
};

// The lists of EACH were computed before there were tests, so any string there may be a path.
void add_sources_of_rows(const Dependencies& dependencies, const Test& test, const fs::path& root,
                         InputFiles& files) {
  for (const std::string& path : dependencies.paths) {
    files.add(root / path, false, test, test.procedure->span);
    if (path.starts_with('/'))
      files.add(std::string(test.procedure->folder) + path, false, test, test.procedure->span);
  }
}

}  // namespace

NamedInputs named_inputs(const Workspace& workspace, const Plan& plan) {
  std::map<const Procedure*, std::vector<const Test*>> rows;
  for (const Test* test : plan.tests) rows[test->procedure].push_back(test);
  InputFiles files;
  for (const Declaration& declaration : workspace.program().declarations) {
    const std::vector<const Test*>& tests = rows[declaration.procedure];
    if (tests.empty()) continue;
    const Dependencies dependencies = dependencies_of(workspace.program(), declaration);
    const bool calls_read = dependencies.builtins.contains(Builtin::read);
    for (const Test* test : tests) InputFinder(*test, *test, plan, files).find(calls_read);
    for (const Procedure* service : services_needed_by({declaration.procedure}))
      InputFinder({.procedure = service}, *tests[0], plan, files).find(calls_read);
    if (calls_read && !declaration.dimensions.empty())
      add_sources_of_rows(dependencies, *tests[0], plan.world->root, files);
  }
  return std::move(files.found);
}

}  // namespace tspec
