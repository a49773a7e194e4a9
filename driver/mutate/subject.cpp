#include "driver/mutate/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "compiler/lowering/mutation.hpp"
#include "driver/project.hpp"
#include "driver/run/caching.hpp"
#include "driver/run/search_profile.hpp"
#include "tools/mutation/copies/tree.hpp"
#include "tools/selection/affected.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using namespace mutation;

InputOptions for_whole_project(InputOptions options, const std::string& root) {
  options.paths = {root};
  // The results are read later, perhaps from another folder.
  for (std::string& module : options.modules) {
    if (fs::is_regular_file(module)) module = fs::canonical(module);
  }
  return options;
}

const MutationSettings& settings_of(const Workspace& workspace) {
  static const MutationSettings defaults;
  return workspace.program().mutation ? *workspace.program().mutation : defaults;
}

std::vector<std::string> matches_of(const MutationSettings::Pattern& pattern,
                                    const std::string& root) {
  std::vector<std::string> paths = find_glob(root, pattern.text);
  if (paths.empty())
    throw UserError(fmt::format("{}: nothing matches {}", pattern.span.location(), pattern.text));
  return paths;
}

bool affects(const Ownership& ownership, const std::string& path,
             const std::set<const SourceFile*>& suites) {
  return std::ranges::any_of(find_affected(ownership, {path}),
                             [&](const auto& entry) { return suites.contains(entry.first); });
}

}  // namespace

std::string mutation_root(const std::vector<std::string>& files) {
  auto root = find_project(fs::current_path());
  if (!root && !files.empty() && fs::exists(files[0]))
    root = find_project(fs::canonical(files[0]).parent_path());
  return root.value_or(fs::current_path());
}

MutationSubject::MutationSubject(InputOptions inputs, ProfileOptions profile,
                                 const std::string& root, Notices& notices,
                                 Workspace::Warnings warnings)
    : options_(for_whole_project(std::move(inputs), root)),
      profile_(std::move(profile)),
      root_(root),
      workspace_(options_, notices, warnings),
      settings_(settings_of(workspace_)) {
  if (workspace_.world().root != root_) {
    throw UserError("the suites here belong to the project in " + workspace_.world().root +
                    ", so run this there");
  }
  // With a new seed for each run, a property could kill a mutant today and not tomorrow.
  const std::string name = search_profile(profile_, workspace_, {}).name;
  profile_.seed = profile_.seed.value_or(workspace_.profiles().at(name).seed.value_or(0));
  invocation_ = {options_.settings, options_.modules, options_.arguments, name, *profile_.seed};
}

std::string MutationSubject::source_path(const fs::path& file) const {
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  if (error) throw UserError(fmt::format("cannot read {}: {}", file.native(), error.message()));
  if (!is_under(real.native(), root_)) {
    throw UserError(
        fmt::format("{} is outside the root, {}, and only that is copied; put a project.tspec "
                    "in a folder that holds both the sources and the suites",
                    real.native(), root_));
  }
  const std::string path = real.lexically_relative(root_);
  if (fs::is_directory(real)) throw UserError(path + " is a folder; name the source files in it");
  return path;
}

std::set<std::string> MutationSubject::sources(const std::vector<std::string>& files) const {
  std::set<std::string> paths;
  for (const std::string& file : files) paths.insert(source_path(file));
  if (!files.empty()) return paths;
  for (const auto& pattern : settings_.sources) {
    for (const std::string& path : matches_of(pattern, root_)) {
      // A wildcard may match all sorts of files; a name means that one.
      const std::string whole = path_from(root_, path);
      const bool is_named = pattern.text.find_first_of("*?[") == std::string::npos;
      if (is_named || (fs::is_regular_file(whole) && fs::file_size(whole) <= kMaxFileBytes &&
                       language_of(path, read_file(whole, kMaxFileBytes))))
        paths.insert(source_path(whole));
    }
  }
  return paths;
}

// Whatever TEST_FILTER says: a test that is left out would turn its kills into survivors.
std::vector<const Test*> MutationSubject::choose_tests() const {
  std::vector<std::string> places;
  for (const auto& pattern : settings_.suites) {
    for (const std::string& path : matches_of(pattern, root_))
      places.push_back(fs::weakly_canonical(path_from(root_, path)));
  }
  std::set<const SourceFile*> suites;
  for (const Unit& unit : workspace_.program().units) {
    const std::string path = real_disk().identity(unit.path);
    const auto holds_it = [&](const std::string& place) { return is_under(path, place); };
    if (places.empty() || std::ranges::any_of(places, holds_it)) suites.insert(unit.source.get());
  }
  std::vector<const Test*> tests;
  for (const Test& test : workspace_.all_tests()) {
    if (suites.contains(test.identity.suite_file)) tests.push_back(&test);
  }
  if (!tests.empty()) return tests;
  throw NothingSelected(
      places.empty() ? "found no test to try mutants with; `tspec init` writes a first one"
                     : "the SUITES of the MUTATE block hold no test that `tspec list` shows");
}

std::vector<Treatment> MutationSubject::treatments(const Plan& plan) const {
  return mapped(plan.tests, [&](const Test* test) {
    Treatment treatment = treat(test->identity, *test->traits, workspace_.policy(), false, {});
    const auto is_in_doubt = [](std::string_view mark) {
      return mark == kQuarantinedMark || mark == kAnnotatedMark || mark == kAttemptToFixMark;
    };
    if (!treatment.instead && std::ranges::any_of(treatment.marks, is_in_doubt))
      treatment.instead = {.status = Status::Skip};
    return treatment;
  });
}

Source MutationSubject::read_source(const std::string& path, const Setup& setup,
                                    std::string_view version) const {
  const Plan& plan = setup.plan;
  if (fs::file_size(path_from(root_, path)) > kLargestSource)
    throw UserError(fmt::format("{} is larger than {}", path, format_size(kLargestSource)));
  Source source{
      std::make_unique<SourceFile>(path, read_file(path_from(root_, path), kLargestSource))};
  const auto language = language_of(path, source.file->text());
  if (!language || contains(source.file->text(), {"\0", 1})) {
    throw UserError(
        path +
        " is no shell, Python, C, C++ or JavaScript source, going by its name and its #! line");
  }
  source.language = *language;
  try {
    source.mutants = find_mutants(*source.file, *language);
  } catch (const Unreadable& error) {
    const auto at = static_cast<std::uint32_t>(std::min(error.offset, source.file->text().size()));
    throw UserError(
        fmt::format("{}: {}", Span{source.file.get(), at, at}.location(), error.what()));
  }

  Digest key;
  key.add(version).add(invocation_.profile).add(std::to_string(invocation_.seed));
  for (const auto* words : {&invocation_.settings, &invocation_.modules, &invocation_.arguments})
    key.add(join(*words, {"\0", 1}));
  for (const auto& image : setup.attempt.images) key.add(image.second);
  const auto affected = find_affected(workspace_.ownership(), {path});
  std::set<const Procedure*> procedures;
  for (std::size_t i = 0; i < plan.tests.size(); ++i) {
    if (!affected.contains(plan.tests[i]->identity.suite_file)) continue;
    source.tests.push_back(i);
    key.add(plan.tests[i]->identity.id);
    procedures.insert(plan.tests[i]->procedure);
  }
  std::map<std::string, std::string> facts;
  for (const Declaration& declaration : workspace_.program().declarations) {
    if (procedures.contains(declaration.procedure))
      facts.merge(outside_facts(workspace_.program(), declaration, root_));
  }
  for (const auto& [question, answer] : facts) key.add(question).add(answer);
  source.key = key.hex();
  return source;
}

Setup MutationSubject::setup(const std::set<std::string>& sources, std::string_view version) {
  const std::vector<const Test*> tests = choose_tests();
  Setup setup{.root = root_,
              .attempt = {.search = search_profile(profile_, workspace_, tests),
                          .advisory_checks = workspace_.policy().advisory},
              .memory_limit = settings_.memory_limit};
  setup.plan = workspace_.compile(tests, is_worth_optimising(tests, setup.attempt.search));
  setup.treatments = treatments(setup.plan);
  pin_images(setup.plan, setup.attempt);
  setup.compile_in_copy = [this, plan = setup.plan](const Relocation& relocation) {
    return compile_in_copy(relocation, plan);
  };
  std::map<std::string, std::set<const SourceFile*>> suites_by_source;
  for (const std::string& path : sources) {
    const Source& source = setup.sources.emplace_back(read_source(path, setup, version));
    auto& suites = suites_by_source[path];
    for (const std::size_t test : source.tests) suites.insert(tests[test]->identity.suite_file);
    for (const SourceFile* suite : suites)
      std::ranges::copy(workspace_.ownership().suites.at(suite).own_files,
                        std::back_inserter(setup.suite_files));
  }
  setup.depends_on = [this, suites_by_source](const Source& source, const std::string& path) {
    return affects(workspace_.ownership(), path, suites_by_source.at(source.path()));
  };
  return setup;
}

// In a job, whose current folder is the copy by now.
Plan MutationSubject::compile_in_copy(const Relocation& relocation, const Plan& plan) {
  for (auto* words : {&options_.paths, &options_.settings, &options_.modules, &options_.arguments})
    std::ranges::transform(*words, words->begin(), relocation);
  // The copy may lie outside the repository, where git could not say which suites it ignores.
  CheckRequest request = workspace_.request();
  const auto relocate = [&](fs::path& path) { path = relocation(path.native()); };
  for (fs::path* path : {&request.root, &request.working_folder, &request.project_file})
    relocate(*path);
  std::ranges::for_each(request.suites, relocate);
  std::ranges::for_each(request.all_suites, relocate);
  request.neighbours = [suites = request.suites] { return suites; };
  request.modules = options_.modules;
  for (auto& setting : request.settings) setting.second = relocation(setting.second);

  const std::vector<Test>& all =
      in_copy_
          .emplace(options_, workspace_.notices(), Workspace::Warnings::Hide, request, real_disk())
          .all_tests();
  if (all.size() != workspace_.all_tests().size())
    throw UserError(
        "the copy has other tests than the project; does an EACH read outside the root?");
  return in_copy_->compile(mapped(plan.tests, [&](auto* test) { return &all[test->position]; }));
}

}  // namespace tspec
