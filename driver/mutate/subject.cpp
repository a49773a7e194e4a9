#include "driver/mutate/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "base/visible.hpp"
#include "compiler/lowering/mutation.hpp"
#include "driver/project.hpp"
#include "driver/reports/report_formats.hpp"
#include "driver/run/caching.hpp"
#include "driver/run/search_profile.hpp"
#include "tools/mutation/copies/tree.hpp"
#include "tools/mutation/report.hpp"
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

std::set<std::string> files_of_suites(const Workspace& workspace) {
  std::set<std::string> files;
  for (const auto& [suite, claims] : workspace.ownership().suites)
    files.insert(claims.own_files.begin(), claims.own_files.end());
  return files;
}

bool is_own_report(const std::string& path) {
  if (!is_among(fs::path(path).extension().native(), {".json", ".xml", ".html", ".info", ".lcov"}))
    return false;
  for (const ReportFormat* format : {&kJsonFormat, &kJunitFormat, &kHtmlFormat, &kLcovFormat}) {
    if (format->wrote(path)) return true;
  }
  const std::string text = path.ends_with(".json") ? read_or_empty(path, kMaxFileBytes) : "";
  return contains(text, "schemaVersion") && is_json_report(text);
}

void warn_of_unparsed(const std::vector<Span>& parts, Notices& notices) {
  if (parts.empty()) return;
  const std::size_t others = parts.size() - 1;
  notices.warn(fmt::format("{}: cannot parse the code here{}, so it lacks mutants",
                           parts[0].location(),
                           others == 0 ? "" : " and on " + counted(others, "other line")));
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

Confinement MutationSubject::allowances() const {
  Confinement allowed{.ports = {settings_.ports.begin(), settings_.ports.end()}};
  for (const auto& [text, span] : settings_.writable) {
    const std::string path =
        text.starts_with("~/") ? own_variable("HOME") + text.substr(1) : path_from(root_, text);
    std::error_code error;
    const std::string real = fs::canonical(path, error);
    if (error) {
      throw UserError(
          fmt::format("{}: cannot allow writes to {}: {}", span.location(), path, error.message()));
    }
    // The copy stands in for those.
    if (!is_under(real, root_)) allowed.writable.push_back(real);
  }
  return allowed;
}

Source MutationSubject::read_source(const std::string& path, Setup& setup) const {
  if (fs::file_size(path_from(root_, path)) > kLargestSource)
    throw UserError(fmt::format("{} is larger than {}", path, format_size(kLargestSource)));
  Source source{
      std::make_unique<SourceFile>(path, read_file(path_from(root_, path), kLargestSource))};
  const auto language = language_of(path, source.file->text());
  if (!language || contains(source.file->text(), {"\0", 1})) {
    throw UserError(path +
                    " is no shell, Python, C, C++, Go, Rust, JavaScript or TypeScript source, "
                    "going by its name and its #! line");
  }
  source.language = *language;
  try {
    Analysis analysis = analyse(*source.file, *language);
    source.mutants = std::move(analysis.mutants);
    setup.code[path] = analysis.digest;
    warn_of_unparsed(analysis.unparsed, workspace_.notices());
    source.unparsed = std::move(analysis.unparsed);
  } catch (const Unreadable& error) {
    const auto at = static_cast<std::uint32_t>(std::min(error.offset, source.file->text().size()));
    throw UserError(
        fmt::format("{}: {}", Span{source.file.get(), at, at}.location(), error.what()));
  }
  return source;
}

void MutationSubject::choose_tests_of(Source& source, const Setup& setup, const Results& stored,
                                      const TestDigests& digests) const {
  const Plan& plan = setup.plan;
  Digest key;
  key.add(stored.version).add(invocation_.profile).add(std::to_string(invocation_.seed));
  for (const auto* words : {&invocation_.settings, &invocation_.modules, &invocation_.arguments})
    key.add(join(*words, {"\0", 1}));
  for (const auto& image : setup.attempt.images) key.add(image.second);
  const auto affected = find_affected(workspace_.ownership(), {source.path()});
  std::set<const Procedure*> procedures;
  std::set<std::string> builds;
  for (std::size_t i = 0; i < plan.tests.size(); ++i) {
    if (!affected.contains(plan.tests[i]->identity.suite_file)) continue;
    source.tests.push_back(i);
    const Test& test = *plan.tests[i];
    procedures.insert(test.procedure);
    if (stored.format == kFirstResultsFormat) {
      key.add(test.identity.id);
    } else {
      source.test_digests[visible(test.identity.id)] = digests.of(test);
      builds.insert(digests.of_builds(test));
    }
  }
  // Any test may use what another's BUILD makes.
  builds.erase("");
  for (const std::string& build : builds) key.add(build);
  std::map<std::string, std::string> facts;
  for (const Declaration& declaration : workspace_.program().declarations) {
    if (procedures.contains(declaration.procedure))
      facts.merge(outside_facts(workspace_.program(), declaration, root_));
  }
  for (const auto& [question, answer] : facts) key.add(question).add(answer);
  source.key = key.hex();
}

Setup MutationSubject::setup(const std::set<std::string>& sources, const Results& stored) {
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
  const TestDigests digests(workspace_.program(), root_);
  for (const std::string& path : sources) {
    Source& source = setup.sources.emplace_back(read_source(path, setup));
    choose_tests_of(source, setup, stored, digests);
    auto& suites = suites_by_source[path];
    for (const std::size_t test : source.tests) suites.insert(tests[test]->identity.suite_file);
    for (const SourceFile* suite : suites) {
      std::set<std::string>& named = setup.named_files[suite];
      std::ranges::copy_if(workspace_.ownership().suites.at(suite).own_files,
                           std::inserter(named, named.end()),
                           [&](const std::string& file) { return !digests.covers(file); });
    }
  }
  setup.depends_on = [this, suites_by_source](const Source& source, const std::string& path) {
    return affects(workspace_.ownership(), path, suites_by_source.at(source.path()));
  };
  setup.defines_tests = [this, own = files_of_suites(workspace_)](const std::string& path) {
    return own.contains(path) || (path.ends_with(".tspec") && !fs::exists(path_from(root_, path)));
  };
  setup.is_report = is_own_report;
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
