// Sums up line coverage for people.
#pragma once

#include "base/frame.hpp"
#include "runtime/results/line_coverage.hpp"

namespace tspec::reports {

// Rounded down, so that only all lines are 100%.
std::string percentage_text(const FileCoverage& file);

// "Coverage: 7 of 9 lines (77.7%) in 2 files"
std::string coverage_headline(const LineCoverage& coverage);

// What has no counts, and the warnings.
std::string render_coverage_gaps(const LineCoverage& coverage, Palette palette);

// The headline, a row for each file, and the gaps.
std::string render_coverage_summary(const LineCoverage& coverage, Palette palette);

}  // namespace tspec::reports
