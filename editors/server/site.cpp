#include "editors/server/site.hpp"

#include <algorithm>
#include <ranges>

#include "compiler/load/suite_index.hpp"
#include "editors/server/outline.hpp"

namespace tspec::lsp {
namespace {

// Nothing for indentation, and for a comment between the lines.
std::optional<std::size_t> place_in(const Text& text, std::size_t offset) {
  const auto in_source = [&](std::size_t at) -> std::size_t { return text.span(at, at).begin; };
  const auto places = std::views::iota(std::size_t{0}, text.value().size() + 1);
  const auto found = std::ranges::lower_bound(places, offset, {}, in_source);
  if (found == places.end() || in_source(*found) != offset) return std::nullopt;
  return *found;
}

}  // namespace

Site::Site(CheckRequest wanted, const Disk& disk, std::size_t place)
    : request(std::move(wanted)), offset(place), context(request, disk, program, ignored) {
  if (!request.project_file.empty()) {
    if (const Unit* project = context.loader.load_file(request.project_file, UnitKind::Project))
      context.covering.push_back(project);
  }
  unit = context.loader.load_file(request.suites[0], UnitKind::Suite);
  if (unit) find_directive_at_offset();
  if (!directive) return;
  const std::vector<const Unit*> lineage = SuiteIndex(context, {unit}).lineage(*unit);
  if (lineage.size() > 1) base = lineage[lineage.size() - 2];
  names_.emplace(context, lineage);
  test_.emplace(context, *names_, Layers(names_->layers(), own_layer()));
}

void Site::find_directive_at_offset() {
  for (const Block& each_block : unit->tree.blocks) {
    for (const Directive& each : each_block.directives) {
      if (offset < each.span.begin || offset > each.span.end) continue;
      if (offset > each.keyword.end) at = place_in(each.text, offset);
      if (offset > each.keyword.end && !at) return;
      directive = &each;
      block = &each_block;
      return;
    }
  }
}

// Defaults and what stands outside a block are among the names' layers already.
const Layer& Site::own_layer() const {
  const Directive* head = head_of(*block);
  for (const Layer& test : unit->tests) {
    if (test.head == head) return test;
  }
  for (const auto* blocks : {&unit->services, &unit->subjects}) {
    for (const auto& [name, layer] : *blocks) {
      if (layer.head == head) return layer;
    }
  }
  return no_layer_;
}

}  // namespace tspec::lsp
