// Joins the coverage of shards.
#pragma once

#include <filesystem>

#include "runtime/results/line_coverage.hpp"

namespace tspec::coverage {

// A file whose text differs between the parts is left unmeasured. The others get their text from
// `root`, where it is still the same.
LineCoverage sum_of(const std::vector<const LineCoverage*>& parts,
                    const std::filesystem::path& root);

}  // namespace tspec::coverage
