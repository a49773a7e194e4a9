// The parts of the HTML report that have their own files: escaping, screens, the timeline and
// coverage.
#pragma once

#include <string>
#include <string_view>

#include "runtime/results/result.hpp"

namespace tspec::reports {

// Any bytes, on one line; safe in an element and in a quoted attribute.
std::string as_html(std::string_view bytes);

// Converts escaped text with ANSI colours into a <pre> in the same colours; "" for no text.
std::string as_html_block(std::string_view painted);

// Empty if there are none.
std::string render_screens(const std::vector<Screenshot>& screens);

// A bar links to "#tN", where N is the test's index in the run. Empty if nothing ran.
std::string render_timeline(const RunResult& run);

// Empty if coverage was not measured.
std::string render_coverage(const RunResult& run);

}  // namespace tspec::reports
