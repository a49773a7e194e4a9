// Reads COMPONENT, PATHS and UNCLAIMED_OK.
#include "compiler/lowering/project_settings.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "compiler/lowering/layers.hpp"
#include "grammar/words.hpp"

namespace tspec {
namespace {

using enum Keyword;

const Component* find_component(Context& context, const Names& names, std::string_view name,
                                Span used_at);

// A pattern that can match nothing would leave tests out unnoticed, so it is refused.
void add_pattern(Context& context, const Directive& directive, std::string_view pattern,
                 std::vector<std::string>& patterns) {
  while (pattern.starts_with("./")) pattern.remove_prefix(2);
  while (pattern.size() > 1 && pattern.ends_with('/')) pattern.remove_suffix(1);
  const bool has_braces = contains(pattern, "{") && contains(pattern, "}");
  if (pattern.empty() || pattern == "#" || pattern.starts_with('/') || pattern.starts_with('@') ||
      pattern.ends_with(',') || has_braces) {
    context.report(
        Code::BadArgument, directive.text.span(),
        fmt::format("`{}` is not a pattern for paths from the root", pattern),
        "write patterns like src/*.c with blanks between them; only *, ? and [ ] are special");
    return;
  }
  patterns.emplace_back(pattern == "." ? "*" : pattern);
}

std::vector<Word> words_of(Context& context, const Directive& directive, const Text& text) {
  auto words = split_words(text.value());
  if (words && !words->empty()) return std::move(*words);
  context.refuse(directive, directive.span, "expected patterns, with every quote closed");
  return {};
}

void add_words(Context& context, const Names& names, const Directive& directive, const Text& text,
               Component& component) {
  for (const Word& word : words_of(context, directive, text)) {
    const std::string_view written = word.text;
    if (written.starts_with('@')) {
      if (const Component* part = find_component(context, names, written.substr(1), text.span()))
        component.parts.push_back(part);
    } else if (written.starts_with('!')) {
      add_pattern(context, directive, written.substr(1), component.excluded);
    } else {
      add_pattern(context, directive, written, component.included);
    }
  }
}

const Component* find_component(Context& context, const Names& names, std::string_view name,
                                Span used_at) {
  const Unit* unit = names.owner(&Unit::components, name);
  if (!unit) {
    context.report(Code::UnknownName, used_at, fmt::format("unknown component `{}`", name),
                   did_you_mean(name, names.keys(&Unit::components),
                                "declare it with COMPONENT in project.tspec"));
    return nullptr;
  }
  const Directive& directive = *unit->components.at(name);
  for (const Unit* other : names.units()) {
    if (other == unit || !other->components.contains(name)) continue;
    context.diagnostics.add(defined_twice(name, defined_name_span(directive),
                                          defined_name_span(*other->components.at(name))));
  }
  const Context::RecursionGuard guard(context, used_at);
  if (!guard) return nullptr;
  const auto [entry, is_new] = context.components.try_emplace(&directive);
  if (!is_new && !entry->second) {
    context.report(Code::Cycle, used_at, fmt::format("the component `{}` is part of itself", name),
                   "remove one @ of the circle");
  }
  if (!is_new) return entry->second;
  Component& component =
      context.program.ownership.components.emplace_back(Component{std::string(name)});
  add_words(context, context.names_of(*unit), directive, after_name(directive), component);
  return entry->second = &component;
}

}  // namespace

void claim_file(Context& context, const SourceFile* suite, const std::filesystem::path& path) {
  context.program.ownership.suites[suite].own_files.insert(
      path.lexically_normal().lexically_relative(context.request.root));
}

void read_claims(Context& context, const Unit& suite, const Names& names) {
  SuiteClaims& claims = context.program.ownership.suites[suite.source.get()];
  for (const Unit* unit : names.units()) {
    if (unit->kind == UnitKind::Standard) continue;
    claim_file(context, suite.source.get(), unit->path);
    claim_file(context, suite.source.get(), context.disk.identity(unit->path));
  }
  const std::size_t errors = context.diagnostics.errors_seen();
  const Layer no_test;
  const Directives paths = Layers(names.layers(), no_test).each(PATHS);
  for (const Directive* directive : paths)
    add_words(context, names, *directive, directive->text, claims.paths);
  claims.has_paths = !paths.empty();
  if (claims.has_paths && claims.paths.included.empty() && claims.paths.parts.empty() &&
      context.diagnostics.errors_seen() == errors) {
    context.report(Code::BadArgument, paths.back()->span,
                   "these PATHS only exclude, so no change would select the suite",
                   "for everything else, write `PATHS * !*.md`");
  }
  for (const Unit* unit : names.units()) {
    for (auto entry = unit->components.lower_bound("$");
         entry != unit->components.end() && entry->first.starts_with('$'); ++entry) {
      if (const Component* shared = find_component(context, names, entry->first, {}))
        claims.paths.parts.push_back(shared);
    }
  }
}

void read_components(Context& context, const Unit& unit) {
  for (const auto& [name, directive] : unit.components)
    find_component(context, context.names_of(unit), name, directive->span);
  for (const Directive* directive : Layers({}, unit.outside).each(UNCLAIMED_OK)) {
    for (const Word& word : words_of(context, *directive, directive->text)) {
      add_pattern(context, *directive, word.text.starts_with('!') ? "" : word.text,
                  context.program.ownership.unclaimed_ok);
    }
  }
}

}  // namespace tspec
