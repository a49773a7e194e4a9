// A block with the defaults that it inherits: the nearest single value wins, and lists accumulate.
#pragma once

#include <span>
#include <vector>

#include "compiler/load/unit.hpp"

namespace tspec {

class Layers {
 public:
  // `defaults` is farthest first.
  Layers(std::span<const Layer* const> defaults, const Layer& own);

  const Layer& own() const { return *layers_.back(); }
  std::span<const Layer* const> all() const { return layers_; }
  std::span<const Layer* const> defaults() const { return all().first(layers_.size() - 1); }

  const Directive* nearest(Keyword keyword) const;
  // Null if it is absent or `off`.
  const Directive* flag(Keyword keyword) const;
  // Farthest first.
  Directives each(Keyword keyword) const;
  // The nearest layer that has either, or null.
  const Layer* nearest_with(Keyword one, Keyword other) const;
  bool is_broken() const;

 private:
  std::vector<const Layer*> layers_;
};

}  // namespace tspec
