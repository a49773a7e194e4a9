#include "grammar/directives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tspec {
namespace {

constexpr auto kDirectives = std::to_array<DirectiveSpec>({
#define DIRECTIVE(keyword, argument, places, count, example, help) \
  {Keyword::keyword, #keyword, Argument::argument, places, Count::count, example, help},
#include "grammar/directives.def"
#undef DIRECTIVE
});

}  // namespace

std::string DirectiveSpec::advice() const {
  if (argument == Argument::Flag) return fmt::format("write `{0}` or `{0} off`", name);
  return fmt::format("write it like `{} {}`", name, example);
}

std::span<const DirectiveSpec> all_directives() { return kDirectives; }

const DirectiveSpec* find_directive(std::string_view name) {
  const auto* found = std::ranges::find(kDirectives, name, &DirectiveSpec::name);
  return found == kDirectives.end() ? nullptr : found;
}

}  // namespace tspec
