// The words and options that directives take outside expressions.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/files.hpp"
#include "base/keys.hpp"
#include "base/strings.hpp"
#include "editors/server/analysis.hpp"
#include "editors/server/expression_site.hpp"
#include "editors/server/symbols.hpp"
#include "stdlib/modules.hpp"

namespace tspec::lsp {
namespace {

using enum Keyword;
using Kind = Symbol::Kind;

// What the examples in the table of directives do not show.
constexpr auto kWords = std::to_array<std::pair<Keyword, std::string_view>>({
    {ARCH, "x86_64 aarch64 ppc64le riscv64 s390x le be"},
    {EXPECT_STYLE, "regex line"},
    {FLAKY, "if"},
    {PROMOTE, "holdout commits live p75_gain= p90= cohort= runner_time= success_loss= retry_rise="},
    {SERIAL, "if off"},
    {SKIP, "if"},
    {SLO, "execution_time max_rss_usage"},
    {STRATEGY, "legacy balanced"},
    {STREAM, "stdout stderr both"},
    {TRACKING, "off"},
});

class Collector {
 public:
  Collector(Site& site, std::size_t begin, std::size_t end)
      : site_(site),
        spec_(*site.directive->spec),
        begin_(begin),
        end_(end),
        before_(site.text().substr(0, begin)) {}

  Symbols collect() && {
    switch (spec_.keyword) {
      case USE: modules(); break;
      case EXTENDS: suites(); break;
      case SERVICE:
      case NEEDS: services(); break;
      case REQUIRES_FEATURE: definitions(&Unit::features); break;
      case PATHS:
      case COMPONENT:
        if (before_.ends_with('@')) definitions(&Unit::components);
        break;
      case ALLOW: warnings(); break;
      case ADVISORY:
      case DISABLE_CHECKS:
        for (const std::string_view check : kLifecycleChecks) word(check);
        break;
      case TABLE: header(); break;
      case VAR:
      case IMAGE:
        if (begin_ == 0) own_variable();
        break;
      default: break;
    }
    const bool is_body =
        spec_.argument == Argument::Fixture && (begin_ == 0 || is_past_first_line());
    if (!is_body && !before_.ends_with('=') && !unclosed(before_).is_in_string) options();
    return std::move(found_);
  }

 private:
  bool is_past_first_line() const { return contains(before_, "\n"); }
  std::string typed() const { return std::string(site_.text().substr(begin_, end_ - begin_)); }

  Symbol& word(std::string_view name, Kind kind = Kind::Value) {
    found_.push_back({std::string(name), kind, "", fmt::format("{} {}", spec_.name, spec_.example),
                      std::string(spec_.help)});
    return found_.back();
  }

  void option(std::string_view example) {
    Symbol& symbol = word(example.substr(0, example.find('=')), Kind::Property);
    symbol.detail = example;
    symbol.suffix = "=";
  }

  void options() {
    for (std::string_view part : split(spec_.example, " ")) {
      if (part.starts_with('[')) part = part.substr(1, part.find(']') - 1);
      if (contains(part, "=") && std::islower(part[0])) option(part);
    }
    if (spec_.argument == Argument::Flag || spec_.keyword == Keyword::TTY ||
        spec_.keyword == Keyword::XFAIL)
      word("off");
    if (spec_.keyword == Keyword::PRESS)
      std::ranges::for_each(kNamedKeys, [&](std::string_view key) { word(key); });
    for (const auto& [keyword, words] : kWords) {
      if (keyword != spec_.keyword) continue;
      for (const std::string_view each : split(words, " ")) {
        if (each.ends_with('=')) {
          option(each);
        } else {
          word(each);
        }
      }
    }
  }

  // What the directive names now, which may be none of the usual spellings.
  void target(const Unit* unit, Kind kind) {
    if (!unit) return;
    found_.push_back({.name = typed(),
                      .kind = kind,
                      .code = unit->source->name(),
                      .definition = {unit->source.get()},
                      .is_offered = false});
  }

  void modules() {
    target(module_of(*site_.unit, *site_.directive), Kind::Module);
    for (const StandardModule& module : standard_modules()) {
      if (module.name != "prelude")
        found_.push_back({std::string(module.name), Kind::Module, "standard module"});
    }
    const std::string path = typed();
    const std::string folder = contains(path, "/") ? path.substr(0, path.rfind('/') + 1) : "./";
    const std::filesystem::path place = std::filesystem::path(site_.unit->folder) / folder;
    for (const std::string& name : find_glob(place, "*.tspec")) {
      const bool needs_quotes = begin_ == 0 && name.find_first_of(" '\"") != std::string::npos;
      if (needs_quotes || (place / name).lexically_normal() == site_.unit->path) continue;
      if (name != "project.tspec") found_.push_back({folder + name, Kind::File});
    }
  }

  void suites() {
    target(site_.base, Kind::Module);
    for (const std::filesystem::path& path : site_.request.neighbours()) {
      if (path != site_.unit->path) found_.push_back({path.stem(), Kind::Module, "suite"});
    }
  }

  void services() {
    for (const std::string_view name : site_.names().keys(&Unit::services)) {
      const Directive& head = *site_.names().owner(&Unit::services, name)->services.at(name).head;
      found_.push_back({.name = std::string(name),
                        .kind = Kind::Reference,
                        .detail = "service",
                        .code = with_comment(head),
                        .definition = head.text.span(),
                        .is_offered = spec_.keyword == NEEDS});
    }
  }

  void definitions(std::map<std::string_view, const Directive*> Unit::* table) {
    for (const std::string_view name : site_.names().keys(table)) {
      const Directive& definition = *(site_.names().owner(table, name)->*table).at(name);
      found_.push_back({std::string(name), Kind::Reference, "", with_comment(definition), "",
                        defined_name_span(definition)});
    }
  }

  void warnings() {
    for (const CodeSpec& code : all_codes()) {
      if (can_be_allowed(code.code)) word(code.name).help = code.explanation;
    }
  }

  void header() {
    if (contains(before_.substr(std::min(before_.find_first_not_of('\n'), begin_)), "\n")) return;
    if (!trim_end(before_).ends_with(':')) {
      own_variable();
      return;
    }
    for (const std::string_view type : split("string int float bool duration size date words", " "))
      word(type, Kind::Class);
  }

  // The name that is being defined is new, so it is only for hover.
  void own_variable() {
    found_ = placeholder_symbols(site_, "", begin_, end_);
    for (Symbol& symbol : found_) symbol.is_offered = false;
  }

  Site& site_;
  const DirectiveSpec& spec_;
  std::size_t begin_;
  std::size_t end_;
  std::string_view before_;
  Symbols found_;
};

}  // namespace

Symbols argument_symbols(Site& site, std::size_t begin, std::size_t end) {
  return Collector(site, begin, end).collect();
}

}  // namespace tspec::lsp
