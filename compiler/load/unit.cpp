#include "compiler/load/unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/strings.hpp"
#include "grammar/fragments.hpp"

namespace tspec {
namespace {

bool is_head(const Directive& directive) {
  return directive.is(Keyword::NAME) || directive.is(Keyword::SUITE) ||
         directive.is(Keyword::SERVICE) || directive.is(Keyword::PROPERTY) ||
         directive.is(Keyword::SUBJECT) || directive.is(Keyword::POLICY) ||
         directive.is(Keyword::ALLOCATION) || directive.is(Keyword::MUTATE);
}

// The blocks of which a project has at most one each.
struct ProjectBlock {
  Places place;
  std::string_view keyword;
  std::string_view with_article;
  Layer Unit::* layer;
};

const ProjectBlock* project_block(Places place) {
  static constexpr std::array<ProjectBlock, 3> kBlocks = {
      {{kPolicy, "POLICY", "a POLICY", &Unit::policy},
       {kAllocation, "ALLOCATION", "an ALLOCATION", &Unit::allocation},
       {kMutate, "MUTATE", "a MUTATE", &Unit::mutation}}};
  const auto* found = std::ranges::find(kBlocks, place, &ProjectBlock::place);
  return found == kBlocks.end() ? nullptr : found;
}

Diagnostic misplaced(const Directive& directive, Places place) {
  const DirectiveSpec& spec = *directive.spec;
  const auto fault = [&](std::string_view where, const std::string& fix) {
    return Diagnostic{Code::MisplacedDirective, directive.keyword,
                      fmt::format("`{}` cannot stand {}", spec.name, where), fix};
  };
  if (spec.places == kProject) return fault("in a suite", "move it to project.tspec");
  if (spec.places == kSuite) return fault("outside a SUITE block", "move it under a SUITE line");
  if (spec.places == kService) {
    return fault("outside a SERVICE block", "a test has BEFORE_PORT and BEFORE_PROBE");
  }
  if (spec.places == kWholeAction)
    return fault("outside an ACTION", "move it under an ACTION line");
  if (place & kWholeAction) {
    return spec.places & kAction
               ? fault("after THEN", "move it above the action's first command")
               : fault("in an ACTION", "move it above the first ACTION: it holds for all");
  }
  if ((spec.places & kProperty) && place != kOutside && place != kStep) {
    return fault("outside a PROPERTY block", "start the block with PROPERTY instead of NAME");
  }
  if (const ProjectBlock* home = project_block(spec.places)) {
    return fault(fmt::format("outside {} block", home->with_article),
                 fmt::format("move it under {} line in project.tspec", home->with_article));
  }
  if (spec.places == kSubject)
    return fault("outside a SUBJECT block", "move it under a SUBJECT line");
  if (const ProjectBlock* block = project_block(place)) {
    return fault(fmt::format("in {} block", block->with_article),
                 "move it into a test or a SUITE block");
  }
  switch (place) {
    case kSubject:
      return fault("in a SUBJECT block", "move it into the test or property that calls it");
    case kOutside:
      return fault("outside a block",
                   "remove the blank line that cuts it off, or add a NAME or SUITE line");
    case kStep: return fault("after THEN", "move it above the RUN: it holds for all steps");
    case kSuite: return fault("in a SUITE block", "move it into a test");
    default: return fault("in a SERVICE block", "move it into a test");
  }
}

class BlockSorter {
 public:
  BlockSorter(Unit& unit, Diagnostics& diagnostics) : unit_(unit), diagnostics_(diagnostics) {}

  void sort(const Block& block) {
    const auto head = std::ranges::find_if(block.directives, is_head);
    layer_ = Layer{.head = head == block.directives.end() ? nullptr : &*head};
    // Blank lines may set a property's actions apart.
    const Directive& first = block.directives.front();
    if (!layer_.head && follows_test_ && unit_.tests.back().head->is(Keyword::PROPERTY) &&
        (first.is(Keyword::ACTION) || first.is(Keyword::ALWAYS))) {
      layer_ = std::move(unit_.tests.back());
      unit_.tests.pop_back();
    }
    for (const Directive& directive : block.directives) {
      if (is_head(directive) && &directive != layer_.head) {
        diagnostics_.add({Code::RepeatedDirective, directive.keyword,
                          fmt::format("`{}` stands inside another block", directive.spec->name),
                          "put a blank line above it", layer_.head->span,
                          "that block starts here"});
        close();
        layer_ = Layer{.head = &directive};
      }
      if (directive.broken) {
        layer_.broken = true;
      } else if (!is_head(directive)) {
        place(directive);
      }
    }
    close();
  }

 private:
  Places here() const {
    if (!layer_.head) return kOutside;
    if (!layer_.actions.empty())
      return kStep | (layer_.actions.back().steps.empty() ? kAction : kActionStep);
    return layer_.steps.empty() ? layer_.head->spec->places : kStep;
  }

  void place(const Directive& directive) {
    const Places allowed = directive.spec->places;
    if (allowed == kFile || (allowed == kProject && unit_.kind == UnitKind::Project)) {
      add_to_file(directive);
    } else if ((allowed & here()) == 0) {
      // A block that lost its head is one mistake, however long it is.
      if (layer_.head || !layer_.broken) diagnostics_.add(misplaced(directive, here()));
      layer_.broken = true;
      // What the test above lacks is probably here.
      if (!layer_.head && follows_test_) unit_.tests.back().broken = true;
    } else if (!layer_.head) {
      unit_.outside.add(directive);
    } else {
      place_in_block(directive);
    }
  }

  void place_in_block(const Directive& directive) {
    Layer& part = layer_.actions.empty() ? layer_ : layer_.actions.back();
    if (directive.is(Keyword::ACTION)) {
      layer_.actions.push_back({.head = &directive});
    } else if (directive.is(Keyword::ALWAYS)) {
      layer_.add(directive);
    } else if (directive.is(Keyword::THEN)) {
      part.steps.push_back({.head = &directive});
    } else {
      const bool is_of_step = !directive.is(Keyword::NEXT) && !directive.is(Keyword::LET);
      add_to(is_of_step && !part.steps.empty() ? part.steps.back() : part, directive);
    }
  }

  void add_to(Layer& layer, const Directive& directive) {
    if (diagnostics_.is_full(unit_.source.get())) return;
    const DirectiveSpec& spec = *directive.spec;
    const Directive* first = spec.count == Count::Once ? layer.find(spec.keyword) : nullptr;
    if (!first) {
      layer.add(directive);
      return;
    }
    diagnostics_.add(
        {Code::RepeatedDirective, directive.keyword, fmt::format("`{}` is given twice", spec.name),
         directive.is(Keyword::RUN) ? "write THEN for a further command" : "remove one",
         first->span, "first given here"});
  }

  void add_to_file(const Directive& directive) {
    unit_.outside.add(directive);
    if (directive.is(Keyword::FN) || directive.is(Keyword::GEN))
      unit_.functions.emplace(defined_name(directive), &directive);
    if (!directive.is(Keyword::TYPE) && !directive.is(Keyword::FEATURE) &&
        !directive.is(Keyword::COMPONENT))
      return;
    auto& table = directive.is(Keyword::TYPE)      ? unit_.types
                  : directive.is(Keyword::FEATURE) ? unit_.features
                                                   : unit_.components;
    const auto [entry, is_new] = table.emplace(defined_name(directive), &directive);
    if (!is_new) {
      diagnostics_.add(defined_twice(entry->first, defined_name_span(directive),
                                     defined_name_span(*entry->second)));
    }
  }

  void close() {
    const Directive* head = layer_.head;
    follows_test_ = false;
    if (!head) return;
    const bool is_named = !head->text.empty();
    if (head->is(Keyword::SERVICE) || head->is(Keyword::SUBJECT)) {
      close_named(head->is(Keyword::SERVICE) ? unit_.services : unit_.subjects);
    } else if (const ProjectBlock* block = project_block(head->spec->places)) {
      close_project_block(*block);
    } else if (unit_.kind == UnitKind::Project && is_named) {
      diagnostics_.add({Code::MisplacedDirective, head->span,
                        "project.tspec holds neither tests nor a named suite",
                        "move tests to a file of their own; a bare SUITE sets defaults for all"});
    } else if (!head->is(Keyword::SUITE)) {
      unit_.tests.push_back(std::move(layer_));
      follows_test_ = true;
    } else if (unit_.defaults.head) {
      diagnostics_.add({Code::RepeatedDirective, head->keyword, "a file has one SUITE block",
                        "join the blocks, or start another file", unit_.defaults.head->span,
                        "the first one"});
    } else {
      unit_.defaults = std::move(layer_);
    }
  }

  void close_project_block(const ProjectBlock& block) {
    const Directive& head = *layer_.head;
    Layer& kept = unit_.*block.layer;
    if (unit_.kind != UnitKind::Project) {
      diagnostics_.add({Code::MisplacedDirective, head.keyword,
                        fmt::format("{} block is the whole project's", block.with_article),
                        "move this block to project.tspec"});
    } else if (kept.head) {
      diagnostics_.add({Code::RepeatedDirective, head.keyword,
                        fmt::format("a project has one {} block", block.keyword), "join the blocks",
                        kept.head->span, "the first one"});
    } else if (!head.text.empty()) {
      diagnostics_.add({Code::BadArgument, head.text.span(),
                        fmt::format("`{}` takes no text", block.keyword),
                        "write its directives on the lines below"});
    } else {
      kept = std::move(layer_);
    }
  }

  void close_named(std::map<std::string_view, Layer>& table) {
    const Text& name = layer_.head->text;
    if (layer_.head->broken) return;
    std::string_view key = name.value();
    if (layer_.head->is(Keyword::SUBJECT)) key = trim_end(key.substr(0, key.find('(')));
    if (!is_identifier(key)) {
      diagnostics_.add({Code::BadArgument, name.span(), "expressions could not use this name",
                        "use letters, digits and _"});
    }
    const auto [entry, is_new] = table.emplace(key, std::move(layer_));
    if (!is_new) {
      diagnostics_.add(defined_twice(entry->first, name.span(), entry->second.head->text.span()));
    }
  }

  Unit& unit_;
  Diagnostics& diagnostics_;
  Layer layer_;
  bool follows_test_ = false;
};

}  // namespace

void Layer::add(const Directive& directive) {
  directives.push_back(&directive);
  keywords.set(static_cast<std::size_t>(directive.spec->keyword));
}

const Directive* Layer::find(Keyword keyword) const {
  if (!has(keyword)) return nullptr;
  return *std::ranges::find_if(directives,
                               [&](const Directive* each) { return each->is(keyword); });
}

std::string_view Unit::given_name() const {
  return defaults.head ? std::string_view(defaults.head->text.value()) : "";
}

void sort_blocks(Unit& unit, Diagnostics& diagnostics) {
  BlockSorter sorter(unit, diagnostics);
  for (const Block& block : unit.tree.blocks) sorter.sort(block);
}

std::string_view defined_name(const Directive& directive) {
  const std::string_view text = directive.text.value();
  if (directive.is(Keyword::FEATURE) || directive.is(Keyword::COMPONENT) ||
      directive.is(Keyword::VAR) || directive.is(Keyword::IMAGE)) {
    return text.substr(0, text.find_first_of(kWhitespace));
  }
  return {text.begin(),
          std::ranges::find_if(text, [](unsigned char c) { return !std::isalnum(c) && c != '_'; })};
}

Span defined_name_span(const Directive& directive) {
  return directive.text.span(0, defined_name(directive).size());
}

Text after_name(const Directive& directive) {
  const Text& text = directive.text;
  return text.slice(text.value().find_first_not_of(kWhitespace, defined_name(directive).size()));
}

Diagnostic defined_twice(std::string_view name, Span again, Span first) {
  return {Code::DuplicateDefinition, again, fmt::format("`{}` is defined twice", name),
          "rename or remove one",    first, "also defined here"};
}

}  // namespace tspec
