// The modules of the standard library, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace tspec {

struct StandardModule {
  std::string_view name;
  std::string_view text;
};

std::span<const StandardModule> standard_modules();

}  // namespace tspec
