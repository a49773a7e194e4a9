#include "editors/server/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "editors/server/expression_site.hpp"
#include "editors/server/outline.hpp"

namespace tspec::lsp {
namespace {

using enum Keyword;

// The directives that the checker would accept in place of the site's.
class Fitting {
 public:
  explicit Fitting(const Site& site) : is_project_(site.unit->kind == UnitKind::Project) {
    bool is_in_action = false;
    for (const Directive& directive : site.block->directives) {
      if (&directive == site.directive || !directive.spec) continue;
      const bool starts_part = directive.is(THEN) || directive.is(ACTION);
      if (starts_part && &directive > site.directive) break;
      if (starts_part) given_.clear();
      if (starts_part) is_step_ = directive.is(THEN);
      is_in_action |= directive.is(ACTION);
      given_.insert(directive.spec);
    }
    const Directive* head = head_of(*site.block);
    if (head && head != site.directive) place_ = is_step_ ? kStep : head->spec->places;
    if (is_in_action) place_ = kStep | (is_step_ ? kActionStep : kAction);
  }

  bool operator()(const DirectiveSpec& spec) const {
    if (spec.places == kProject) return is_project_;
    if (starts_block(spec)) {
      const Places barred = is_project_ ? kTest : kPolicy | kAllocation | kMutate;
      return place_ == 0 && (spec.places & barred) == 0;
    }
    // A test's NAME need not come first.
    const Places here = place_ != 0 ? place_ : kOutside | (is_project_ ? 0 : kTest);
    return (spec.places & (here | kFile)) != 0 &&
           (spec.count == Count::Many || !given_.contains(&spec));
  }

 private:
  bool is_project_;
  bool is_step_ = false;
  Places place_ = 0;
  std::set<const DirectiveSpec*> given_;
};

Candidates keywords(const Site& site) {
  Candidates found{site.directive->keyword};
  if (site.directive->escaped) --found.word.end;
  const Fitting fits(site);
  for (const DirectiveSpec& spec : all_directives()) {
    const std::string usage(trim(fmt::format("{} {}", spec.name, spec.example)));
    found.symbols.push_back({.name = std::string(spec.name),
                             .kind = Symbol::Kind::Keyword,
                             .detail = usage,
                             .code = usage,
                             .help = std::string(spec.help),
                             .is_offered = fits(spec)});
  }
  return found;
}

template <typename Predicate>
std::pair<std::size_t, std::size_t> run_around(std::string_view text, std::size_t at,
                                               Predicate belongs) {
  std::size_t begin = at;
  while (begin > 0 && belongs(text[begin - 1])) --begin;
  while (at < text.size() && belongs(text[at])) ++at;
  return {begin, at};
}

// In a placeholder, what stands between its braces and `begin`, such as "redis.".
std::optional<std::string_view> placeholder_path(const Site& site, std::size_t begin) {
  if (site.directive->is(TABLE) || starts_block(*site.directive->spec)) return std::nullopt;
  const std::string_view before = site.text().substr(0, begin);
  const std::size_t start =
      run_around(before, begin, [](char c) { return is_name_letter(c) || c == '.'; }).first;
  const std::string_view opening = before.substr(0, start);
  if (!opening.ends_with("{{") || opening.ends_with("\\{{")) return std::nullopt;
  return before.substr(start);
}

// The word of an argument: for some directives all their text, without its quotes.
std::pair<std::size_t, std::size_t> argument_around(const Site& site, std::size_t at) {
  const Directive& directive = *site.directive;
  std::string_view separators = " \t\n\"'=|,!@<";
  if (directive.is(USE)) separators = "\n\"'";
  if (directive.is(EXTENDS)) separators = "\n";
  if (directive.is(TABLE)) separators = " \t\n|:";
  return run_around(site.text(), at, [&](char c) { return !contains(separators, {&c, 1}); });
}

}  // namespace

Candidates candidates_at(Site& site) {
  if (!site.directive) return {};
  if (!site.at) return keywords(site);
  if (!site.directive->spec) return {};
  const Text& text = site.directive->text;
  const auto [begin, end] = run_around(site.text(), *site.at, is_name_letter);
  if (const auto path = placeholder_path(site, begin))
    return {text.span(begin, end), placeholder_symbols(site, *path, begin, end)};
  if (form_of(*site.directive))
    return {text.span(begin, end), expression_symbols(site, begin, end)};
  const auto [first, last] = argument_around(site, *site.at);
  return {text.span(first, last), argument_symbols(site, first, last)};
}

Symbols Candidates::meant() const {
  Symbols named;
  std::ranges::copy_if(symbols, std::back_inserter(named),
                       [&](const Symbol& symbol) { return symbol.name == word.text(); });
  if (named.empty()) return named;
  // A variable and a function may share a name.
  const bool is_called = word.file->text().substr(word.end).starts_with('(');
  const auto fits = [&](const Symbol& symbol) {
    return is_called == (symbol.kind == Symbol::Kind::Function);
  };
  if (std::ranges::any_of(named, fits)) std::erase_if(named, std::not_fn(fits));
  if (named[0].kind != Symbol::Kind::Function) named.resize(1);
  return named;
}

std::string comment_above(Span span) {
  const SourceFile& file = *span.file;
  const auto start_of = [&](std::size_t offset) {
    return static_cast<std::size_t>(file.line_at(offset).data() - file.text().data());
  };
  const std::size_t end = start_of(span.begin);
  std::size_t begin = end;
  while (begin > start_of(0) && file.line_at(begin - 1).starts_with('#'))
    begin = start_of(begin - 1);
  return replace_all(file.text().substr(begin, end - begin), "\r", "");
}

std::string with_comment(const Directive& definition) {
  constexpr std::size_t kLongestShown = 400;
  return comment_above(definition.span) +
         replace_all(clipped(definition.span.text(), kLongestShown), "\r", "");
}

}  // namespace tspec::lsp
