#include "compiler/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/strings.hpp"
#include "compiler/expressions/library.hpp"
#include "compiler/load/suite_index.hpp"
#include "compiler/lowering/lowering.hpp"
#include "compiler/lowering/mutation.hpp"
#include "compiler/lowering/options.hpp"
#include "compiler/lowering/project_settings.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

using enum Keyword;

std::vector<std::string> words_of(const Layer& layer, Keyword keyword) {
  std::vector<std::string> all;
  for (const Directive* directive : Layers({}, layer).each(keyword)) {
    for (Word& word : split_words(directive->text.value()).value_or(std::vector<Word>{})) {
      all.push_back(std::move(word.text));
    }
  }
  return all;
}

// What the ALLOWs that cover a file accept.
std::set<Code> allowances(Context& context, const Names& names) {
  std::map<std::string_view, Code> allowable;
  std::vector<std::string_view> spellings;
  for (const CodeSpec& spec : all_codes()) {
    if (!can_be_allowed(spec.code)) continue;
    allowable[spec.name] = spec.code;
    spellings.push_back(spec.name);
  }
  std::set<Code> allowed;
  for (const Unit* unit : names.units()) {
    for (const std::string& word : words_of(unit->outside, ALLOW)) {
      if (allowable.contains(word)) {
        allowed.insert(allowable[word]);
      } else {
        context.report(
            Code::BadArgument, unit->outside.find(ALLOW)->text.span(),
            fmt::format("`{}` cannot be allowed", word),
            did_you_mean(word, spellings,
                         "name duplicate-name, cannot-fail, not-expanded or a warning's code"));
      }
    }
  }
  return allowed;
}

std::vector<std::string> tags_of(TestScope& scope, const Layers& layers) {
  std::vector<std::string> tags;
  std::set<std::string> seen;
  for (const Directive* directive : layers.each(TAGS)) {
    for (std::string& tag : scope.templates.fixed_words(*directive)) {
      if (tag.find_first_of(" ,()") != std::string::npos) {
        scope.scope.context.refuse(*directive, directive->text.span(),
                                   "a tag cannot hold blanks, commas or brackets");
      }
      if (seen.insert(tag).second) tags.push_back(std::move(tag));
    }
  }
  return tags;
}

void warn_of_placeholders_in_name(TestScope& scope, const Directive& head) {
  if (scope.dimensions.empty()) return;
  for (const Fragment& fragment : parse_plain(head.text)) {
    if (fragment.kind != Fragment::Kind::Placeholder) continue;
    scope.scope.context.report(Code::TakenAsText, fragment.span, "a name is plain text",
                               "remove this: each test's id gets its values by itself");
  }
}

void declare_tests(Context& context, const std::vector<const Unit*>& lineage, std::string name) {
  const Names names(context, lineage);
  const std::string& suite = context.program.suite_names.emplace_back(std::move(name));
  const bool allows_duplicates = allowances(context, names).contains(Code::DuplicateName);
  for (const Unit* unit : names.units()) {
    const std::set<Code> allowed = allowances(context, context.names_of(*unit));
    for (const Code code : {Code::CannotFail, Code::NotExpanded}) {
      if (allowed.contains(code)) context.diagnostics.silence(unit->source.get(), code);
    }
  }
  read_claims(context, *lineage.back(), names);
  read_spread(context, *lineage.back(), names);
  const Layer no_additions;
  std::optional<TestScope> shared;
  for (const Unit* unit : lineage) {
    for (const Layer& test : unit->tests) {
      if (test.head->broken || context.diagnostics.is_full(unit->source.get())) continue;
      const Layers layers(names.layers(), test);
      std::optional<TestScope> own;
      if (TestScope::adds_names(test)) {
        own.emplace(context, names, layers);
      } else if (!shared) {
        shared.emplace(context, names, Layers(names.layers(), no_additions));
      }
      TestScope& scope = own ? *own : *shared;
      warn_of_placeholders_in_name(scope, *test.head);
      Procedure& procedure = new_procedure(context, *unit, test);
      procedure.suite = suite;
      procedure.suite_file = lineage.back()->source.get();
      Lowering(scope, layers, procedure).lower_test();
      context.program.declarations.push_back({&procedure, scope.dimensions, scope.exclusions,
                                              tags_of(scope, layers), allows_duplicates});
    }
  }
}

// Finds the mistakes in what no test has used.
void check_leftovers(Context& context, const Unit& unit) {
  const Names& names = context.names_of(unit);
  for (const Code code : allowances(context, names)) {
    if (code != Code::DuplicateName) context.diagnostics.silence(unit.source.get(), code);
  }
  context.library->check_definitions(unit);
  read_components(context, unit);
  // A module or an abstract suite may leave names to its users, and a service has one only in them.
  context.forgives_unknown_names = unit.tests.empty() || !names.keys(&Unit::services).empty() ||
                                   unit.defaults.has(ABSTRACT) || unit.defaults.has(EXTENDS);
  Scope scope(context, names);
  for (const Definition& definition : names.variables().own()) {
    const bool is_own = definition.span.file == unit.source.get();
    if (is_own && !context.checked_definitions.contains(definition.directive))
      scope.check(definition);
  }
  context.forgives_unknown_names = false;
  for (const auto& entry : unit.services) lower_service(context, unit, entry.second, {});
  for (const auto& entry : unit.subjects) lower_subject(context, unit, entry.second);
}

}  // namespace

std::unique_ptr<Program> check(const CheckRequest& request, const Disk& disk,
                               Diagnostics& diagnostics) {
  auto program = std::make_unique<Program>();
  Context context(request, disk, *program, diagnostics);
  for (const std::string& module : request.modules) {
    context.covering.push_back(context.loader.load_module(module, request.working_folder));
  }
  if (!request.project_file.empty()) {
    context.covering.push_back(context.loader.load_file(request.project_file, UnitKind::Project));
  }
  std::erase(context.covering, nullptr);
  const bool has_project =
      !context.covering.empty() && context.covering.back()->kind == UnitKind::Project;
  const Unit* project = has_project ? context.covering.back() : nullptr;
  program->profiles = read_profiles(context, project);
  read_allocation(context, project);
  if (project) {
    program->policy = read_policy(context, project->policy);
    read_mutation(context, *project);
  }

  std::vector<const Unit*> suites;
  std::set<const Unit*> seen = {nullptr};
  for (const auto& path : request.suites) {
    const Unit* unit = context.loader.load_file(path, UnitKind::Suite);
    if (seen.insert(unit).second && unit->kind == UnitKind::Suite) suites.push_back(unit);
  }
  const std::set given(request.suites.begin(), request.suites.end());
  program->has_all_suites = std::ranges::all_of(
      request.all_suites, [&](const auto& path) { return given.contains(path); });
  SuiteIndex index(context, suites);
  for (const Unit* unit : suites) {
    const std::vector<const Unit*> lineage = index.lineage(*unit);
    const Directive* abstract = unit->defaults.find(ABSTRACT);
    if (!abstract || abstract->is_off()) declare_tests(context, lineage, index.name_of(*unit));
  }
  // By position, because checking may load the prelude.
  for (std::size_t i = 0; i < program->units.size(); ++i) {
    const Unit& unit = program->units[i];
    if (unit.kind == UnitKind::Standard) continue;
    check_leftovers(context, unit);
    check_flaky_suites(context, index, unit);
  }
  const std::vector<std::string_view> unset(context.unset_names.begin(), context.unset_names.end());
  for (const auto& entry : request.settings) {
    if (!context.used_settings.contains(entry.first))
      program->unused_settings[entry.first] = did_you_mean(entry.first, unset, "");
  }
  return program;
}

std::vector<std::string> discovery_patterns(const std::filesystem::path& project_file,
                                            const Disk& disk) {
  Diagnostics ignored;
  std::deque<Unit> units;
  const Unit* project = Loader(disk, {}, units, ignored).load_file(project_file, UnitKind::Project);
  return project ? words_of(project->outside, DISCOVER) : std::vector<std::string>{};
}

}  // namespace tspec
