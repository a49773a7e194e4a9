#include "compiler/expand/used_files.hpp"

#include <filesystem>
#include <optional>

#include "base/strings.hpp"
#include "compiler/codegen/jit.hpp"
#include "compiler/expand/dependencies.hpp"
#include "runtime/values/evaluator.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Stands for a value that is not known yet. No path holds it.
constexpr std::string_view kUnknown("\0", 1);

// The fields that are paths from the root.
std::span<const Template> paths_of(const Step& step) {
  if (is<InputsStep, BinStep>(&step)) return as<op::Words>(step)->words;
  if (is<SourceStep, CwdStep>(&step)) return {&as<op::Path>(step)->path, 1};
  if (is<ExpectFileStep, ExpectJsonStep>(&step)) return {&as<op::FileCheck>(step)->path, 1};
  if (const auto* tree = as<ExpectTreeStep>(step)) return {&tree->golden, 1};
  const auto* copy = as<CopyStep>(step);
  return copy ? std::span(&copy->from, 1) : std::span<const Template>();
}

bool is_known_early(const Formula& value) { return value.stage <= kStarted && value.draws == 0; }

std::string render_path(const Template& path, const Test& test, const World& world,
                        const MachineCode& code) {
  EvaluationContext outside;
  Arena arena;
  Evaluator evaluator(world, code, test, outside, arena);
  std::string text;
  for (const Piece& piece : path.pieces) {
    const std::string unknown = piece.text + std::string(kUnknown);
    try {
      text += !piece.value || is_known_early(*piece.value) ? evaluator.render(piece) : unknown;
    } catch (const EvaluationError&) {
      text += unknown;
    }
  }
  return text;
}

// Turns the files of one suite into patterns as PATHS has them, which may match more but no less.
class PatternCollector {
 public:
  explicit PatternCollector(const std::string& root) : root_(root) {}

  void add_step(const Step& step, const std::vector<std::string>& paths) {
    std::vector<std::string> excluded;
    for (const std::string& path : paths) {
      // A wildcard would exclude more here than it does there.
      if (is<InputsStep>(&step) && path.starts_with('!') &&
          path.find_first_of("*?[\\") == std::string::npos && !contains(path, kUnknown))
        excluded.push_back(from_root(path.substr(1)));
    }
    for (const std::string& path : paths) {
      // To run in the root, or in a temporary folder, says nothing about what is read.
      const bool is_folder = is<BinStep, CwdStep>(&step);
      if (is_folder && (path.starts_with(kUnknown) || from_root(path) == "*")) continue;
      if (!is<InputsStep>(&step) || !path.starts_with('!')) add(path, by_exclusions_[excluded]);
    }
  }

  // It may be a whole path, or what follows ROOT or HERE.
  void add_fragment(std::string_view text, std::string_view here) {
    if (text.find_first_not_of("./") == std::string_view::npos || contains(text, "\n")) return;
    add(std::string(text), by_exclusions_[{}]);
    if (!text.starts_with('/')) return;
    for (const std::string_view start : {std::string_view(root_), here})
      add(std::string(start).append(text), by_exclusions_[{}]);
  }

  std::vector<Component> components() const {
    std::vector<Component> all;
    all.reserve(by_exclusions_.size());
    for (const auto& [excluded, included] : by_exclusions_)
      all.push_back({.included = {included.begin(), included.end()}, .excluded = excluded});
    return all;
  }

 private:
  std::string from_root(const std::string& path) const {
    const std::string relative =
        (fs::path(root_) / path / "").lexically_normal().parent_path().lexically_relative(root_);
    return relative == "." ? "*" : relative;
  }

  // Both as a name and as a glob, and where it or the links in it lead.
  void add(const std::string& written, std::set<std::string>& patterns) const {
    const std::string path = from_root(written);
    if (!patterns.insert(as_name(path)).second) return;
    patterns.insert(replace_all(replace_all(path, "**/", "*"), kUnknown, "*"));
    std::error_code missing;
    const fs::path real = fs::canonical(fs::path(root_) / path, missing);
    if (missing || contains(path, kUnknown)) return;
    patterns.insert(as_name(from_root(real)));
    if (path == "*" || from_root(real).starts_with("..")) return;
    for (fs::recursive_directory_iterator entry(real, missing); entry != end(entry);
         entry.increment(missing)) {
      if (entry->is_symlink(missing)) add(entry->path(), patterns);
    }
  }

  static std::string as_name(std::string path) {
    for (const char* sign : {"\\", "*", "?", "["})
      path = replace_all(path, sign, std::string("\\") + sign);
    return replace_all(path, kUnknown, "*");
  }

  const std::string& root_;
  std::map<std::vector<std::string>, std::set<std::string>> by_exclusions_;
};

void add_values(const Step& step, Roots& roots) {
  for (const Template& path : paths_of(step)) {
    for (const Piece& piece : path.pieces) {
      if (piece.value && is_known_early(*piece.value)) roots.formulas.push_back(piece.value);
    }
  }
}

void add_test(const Test& test, const Dependencies& dependencies, const World& world,
              const MachineCode& code, PatternCollector& collector, Ownership& ownership) {
  const auto add_steps = [&](const auto& steps, const Test& user) {
    for (const Step* step : steps) {
      std::vector<std::string> paths;
      for (const Template& path : paths_of(*step))
        paths.push_back(render_path(path, user, world, code));
      collector.add_step(*step, paths);
      for (const std::string& path : paths) {
        if (!path.starts_with(kUnknown))
          ownership.named_paths.emplace(
              (fs::path(world.root) / path / "").lexically_normal().parent_path(),
              is<ExpectTreeStep>(step));
      }
    }
  };
  add_steps(all_steps(*test.procedure), test);
  add_steps(dependencies.subject_settings, test);
  for (const Procedure* service : services_needed_by({test.procedure}))
    add_steps(service->steps, {.procedure = service});
  for (const std::size_t index : dependencies.path_parameters)
    collector.add_fragment(as_string(test.parameters.at(index)), test.procedure->folder);
}

}  // namespace

void add_used_files(Program& program, const std::vector<Test>& tests, const World& world) {
  std::map<const Procedure*, Dependencies> dependencies;
  std::map<const SourceFile*, PatternCollector> collectors;
  Roots roots;
  for (const Declaration& declaration : program.declarations) {
    const Procedure& procedure = *declaration.procedure;
    const Dependencies& own = dependencies[&procedure] = dependencies_of(program, declaration);
    auto& collector = collectors.try_emplace(procedure.suite_file, world.root).first->second;
    for (const std::string& text : own.paths) collector.add_fragment(text, procedure.folder);
    for (const Step* step : own.steps) add_values(*step, roots);
  }
  std::optional<Jit> jit;
  if (!roots.formulas.empty()) {
    jit.emplace(program, find_shapes(program, std::move(roots)),
                RuntimeEntries{.library = library_entries()});
  }
  const MachineCode no_code;
  for (const Test& test : tests) {
    add_test(test, dependencies.at(test.procedure), world, jit ? jit->code() : no_code,
             collectors.at(test.identity.suite_file), program.ownership);
  }
  for (const auto& [suite, collector] : collectors)
    program.ownership.suites[suite].used_files = collector.components();
}

DefiningFiles defining_files_of(const Test& test, const World& world, const MachineCode& code) {
  DefiningFiles files;
  for (const Step* step : all_steps(*test.procedure)) {
    if (!is<ExpectFileStep, ExpectJsonStep, ExpectTreeStep, SourceStep, CopyStep>(step)) continue;
    const std::string path = render_path(paths_of(*step)[0], test, world, code);
    if (contains(path, kUnknown)) continue;
    const std::string whole = (fs::path(world.root) / path).lexically_normal();
    (is<CopyStep, ExpectTreeStep>(step) ? files.copied : files.read).push_back(whole);
    if (phase_of(step->op) == Phase::Check) files.expected.push_back(whole);
  }
  return files;
}

}  // namespace tspec
