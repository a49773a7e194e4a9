#include "driver/mutate/test_digests.hpp"

#include "base/digest.hpp"
#include "runtime/plan/operations.hpp"

namespace tspec {
namespace {

using DirectiveSet = std::set<const Directive*>;

void collect_directives(const Layer& layer, DirectiveSet& found) {
  found.insert(layer.head);
  found.insert(layer.directives.begin(), layer.directives.end());
  for (const auto* parts : {&layer.steps, &layer.actions}) {
    for (const Layer& part : *parts) collect_directives(part, found);
  }
}

std::string digest_without(const Unit& unit, const DirectiveSet& left_out) {
  Digest digest;
  if (unit.document) return digest.add(unit.source->text()).hex();
  for (const Block& block : unit.tree.blocks) {
    std::string text;
    for (const Directive& directive : block.directives) {
      if (!left_out.contains(&directive)) text.append(directive.span.text()).append("\n");
    }
    if (!text.empty()) digest.add(text);
  }
  return digest.hex();
}

std::string digest_of_directives(const DirectiveSet& directives) {
  std::map<std::uint32_t, std::string_view> in_order;
  for (const Directive* directive : directives) {
    if (directive) in_order[directive->span.begin] = directive->span.text();
  }
  Digest digest;
  for (const auto& entry : in_order) digest.add(entry.second);
  return digest.hex();
}

}  // namespace

TestDigests::TestDigests(const Program& program, const std::string& root) {
  const auto path_of = [&](const Unit& unit) {
    return unit.path.lexically_normal().lexically_relative(root).native();
  };
  for (const Unit& unit : program.units) whole_[path_of(unit)] = digest_without(unit, {});
  for (const Unit& unit : program.units) {
    const auto claims = program.ownership.suites.find(unit.source.get());
    if (claims == program.ownership.suites.end()) continue;
    DirectiveSet in_tests;
    for (const Layer& test : unit.tests) {
      if (unit.document || !test.head) continue;
      DirectiveSet own;
      collect_directives(test, own);
      blocks_[unit.source.get()][test.head->span.begin] = digest_of_directives(own);
      in_tests.merge(own);
    }
    Digest shared;
    shared.add(digest_without(unit, in_tests));
    for (const std::string& path : claims->second.own_files) {
      if (path != path_of(unit) && covers(path)) shared.add(path).add(whole_.at(path));
    }
    shared_[unit.source.get()] = shared.hex();
  }
}

std::string TestDigests::of(const Test& test) const {
  const Span span = test.procedure->span;
  Digest digest;
  digest.add(shared_.at(test.identity.suite_file)).add(test.identity.id);
  if (const auto blocks = blocks_.find(span.file); blocks != blocks_.end()) {
    const auto later = blocks->second.upper_bound(span.begin);
    if (later != blocks->second.begin()) digest.add(std::prev(later)->second);
  }
  return digest.hex();
}

std::string TestDigests::of_builds(const Test& test) const {
  std::string text;
  for (const Step* step : test.procedure->steps) {
    const auto* build = as<BuildStep>(*step);
    if (!build) continue;
    text += shared_.at(test.identity.suite_file);
    text += build->span.file ? build->span.text() : "";
    for (const Step* setting : build->settings)
      text += setting->span.file ? setting->span.text() : "";
    // Its placeholders may take their values from anywhere in the test.
    if (build->command.stage() > kConstant) text += of(test);
  }
  return text.empty() ? text : Digest().add(text).hex();
}

}  // namespace tspec
