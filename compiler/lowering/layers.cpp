#include "compiler/lowering/layers.hpp"

#include <algorithm>

namespace tspec {

Layers::Layers(std::span<const Layer* const> defaults, const Layer& own)
    : layers_(defaults.begin(), defaults.end()) {
  layers_.push_back(&own);
}

const Directive* Layers::nearest(Keyword keyword) const {
  const Layer* layer = nearest_with(keyword, keyword);
  return layer ? layer->find(keyword) : nullptr;
}

const Directive* Layers::flag(Keyword keyword) const {
  const Directive* directive = nearest(keyword);
  return directive && !directive->is_off() ? directive : nullptr;
}

Directives Layers::each(Keyword keyword) const {
  Directives found;
  for (const Layer* layer : layers_) {
    if (!layer->has(keyword)) continue;
    std::ranges::copy_if(layer->directives, std::back_inserter(found),
                         [&](const Directive* directive) { return directive->is(keyword); });
  }
  return found;
}

const Layer* Layers::nearest_with(Keyword one, Keyword other) const {
  const auto found = std::find_if(layers_.rbegin(), layers_.rend(), [&](const Layer* layer) {
    return layer->has(one) || layer->has(other);
  });
  return found == layers_.rend() ? nullptr : *found;
}

bool Layers::is_broken() const { return std::ranges::any_of(layers_, &Layer::broken); }

}  // namespace tspec
