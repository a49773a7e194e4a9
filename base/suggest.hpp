// "Did you mean ...?"
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tspec {

// Offers the candidate nearest to `typed`, or says `otherwise` if none is near.
std::string did_you_mean(std::string_view typed, const std::vector<std::string_view>& candidates,
                         std::string_view otherwise);

}  // namespace tspec
