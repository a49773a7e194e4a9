// What C++23 has as views::transform with ranges::to.
#pragma once

#include <functional>
#include <vector>

namespace tspec {

template <typename Range, typename Function>
auto mapped(Range&& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (auto&& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace tspec
