#include "runtime/matching/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::matching {
namespace {

constexpr std::size_t kContextLines = 3;
// Only this many lines are aligned, from the first difference on.
constexpr std::size_t kAlignedLines = 100'000;
constexpr std::size_t kLongestRun = 20;
constexpr std::size_t kLineBytes = 160;
constexpr std::size_t kDiffBytes = 4000;

struct Edit {
  char sign;
  std::string_view line;  // with its newline
  std::size_t expected_number;
  std::size_t actual_number;
};

using Edits = std::span<const Edit>;
using Lines = std::vector<std::string_view>;

bool is_change(const Edit& edit) { return edit.sign != ' '; }

// Leaves just enough of the lines that both texts start with to serve as context.
void skip_common_start(DiffSide& expected, DiffSide& actual) {
  const std::string_view common =
      expected.text.substr(0, common_prefix_length(expected.text, actual.text));
  std::size_t skipped = common.rfind('\n') + 1;
  for (std::size_t i = 0; i < kContextLines && skipped > 0; ++i) {
    skipped = common.substr(0, skipped - 1).rfind('\n') + 1;
  }
  const std::size_t lines = line_at(common, skipped).number - 1;
  for (DiffSide* side : {&expected, &actual}) {
    side->text.remove_prefix(skipped);
    side->first_line += lines;
  }
}

Lines take_window(std::string_view& text) {
  Lines lines;
  while (!text.empty() && lines.size() < kAlignedLines) lines.push_back(take_line(text));
  return lines;
}

struct Alignment {
  std::vector<Edit> edits;
  bool is_complete;
};

Alignment align_from_first_difference(DiffSide expected, DiffSide actual) {
  skip_common_start(expected, actual);
  std::string_view expected_rest = expected.text;
  std::string_view actual_rest = actual.text;
  auto [signs, is_whole] = edit_script(take_window(expected_rest), take_window(actual_rest));
  if (!is_whole || !expected_rest.empty() || !actual_rest.empty()) {
    // Changes at the edge of the window may only be lines whose partners lie beyond it.
    const std::size_t last_common = signs.rfind(' ');
    if (last_common != std::string::npos && last_common > signs.find_first_not_of(' ')) {
      signs.resize(last_common + 1);
    }
  }
  std::vector<Edit> edits;
  for (const char sign : signs) {
    Edit& edit = edits.emplace_back(Edit{sign, {}, expected.first_line, actual.first_line});
    for (DiffSide* side : {&expected, &actual}) {
      if (sign == (side == &expected ? '+' : '-')) continue;
      edit.line = take_line(side->text);
      ++side->first_line;
    }
  }
  return {std::move(edits), expected.text == actual.text};
}

std::string render_line(const Edit& edit, std::size_t focus) {
  std::string_view line = without_newline(edit.line);
  const std::size_t start = excerpt_start(line, focus);
  line.remove_prefix(start);
  std::string out = edit.sign + std::string(start > 0 ? "..." : "");
  if (line.size() > kLineBytes || !is_change(edit)) {
    out += clipped(line, kLineBytes);
  } else {
    const std::string_view solid = trim_end(line);
    out += solid;
    out += replace_all(replace_all(line.substr(solid.size()), " ", R"(\x20)"), "\t", R"(\t)");
  }
  if (is_change(edit) && !edit.line.ends_with('\n')) out += "  (no newline at the end)";
  return out + '\n';
}

// Lines of one sign. `partners` stand opposite them, and show where a long line differs.
std::string render_run(Edits run, Edits partners) {
  std::string out;
  std::size_t shown = 0;
  // A part of the space only, so that removals cannot crowd out the additions.
  for (; shown < std::min(run.size(), kLongestRun) && out.size() < kDiffBytes / 3; ++shown) {
    const std::size_t focus =
        shown < partners.size() ? common_prefix_length(run[shown].line, partners[shown].line) : 0;
    out += render_line(run[shown], focus);
  }
  if (shown < run.size()) {
    out += fmt::format("@@ more {} lines are not shown @@\n",
                       run.front().sign == '-' ? "missing" : "extra");
  }
  return out;
}

Edits take_run(Edits& edits, char sign) {
  std::size_t length = 0;
  while (length < edits.size() && edits[length].sign == sign) ++length;
  return std::exchange(edits, edits.subspan(length)).first(length);
}

std::string render_header(Edits hunk) {
  const auto range = [&](std::size_t first, char absent) {
    const auto count = std::count_if(hunk.begin(), hunk.end(),
                                     [&](const Edit& edit) { return edit.sign != absent; });
    return fmt::format("{},{}", count == 0 ? first - 1 : first, count);
  };
  return fmt::format("@@ -{} +{} @@\n", range(hunk.front().expected_number, '+'),
                     range(hunk.front().actual_number, '-'));
}

// Whether all of it fitted.
bool append_hunk(std::string& out, Edits hunk) {
  if (out.size() >= kDiffBytes) return false;
  out += render_header(hunk);
  while (!hunk.empty() && out.size() < kDiffBytes) {
    for (const Edit& edit : take_run(hunk, ' ')) out += render_line(edit, 0);
    const Edits removed = take_run(hunk, '-');
    const Edits added = take_run(hunk, '+');
    out += render_run(removed, added) + render_run(added, removed);
  }
  return hunk.empty();
}

// Removes the next group of nearby changes from `edits`, and returns it with its context.
Edits take_hunk(Edits& edits) {
  const std::size_t first = std::find_if(edits.begin(), edits.end(), is_change) - edits.begin();
  if (first == edits.size()) return {};
  std::size_t last = first;
  for (std::size_t i = first; i < edits.size() && i <= last + 2 * kContextLines + 1; ++i) {
    if (is_change(edits[i])) last = i;
  }
  const std::size_t begin = first - std::min(first, kContextLines);
  const std::size_t end = std::min(last + kContextLines + 1, edits.size());
  return std::exchange(edits, edits.subspan(end)).subspan(begin, end - begin);
}

}  // namespace

std::string unified_diff(DiffSide expected, DiffSide actual) {
  if (expected.text == actual.text) return "";
  const Alignment alignment = align_from_first_difference(expected, actual);
  Edits edits = alignment.edits;
  std::string out;
  bool fits = true;
  for (Edits hunk = take_hunk(edits); fits && !hunk.empty(); hunk = take_hunk(edits)) {
    fits = append_hunk(out, hunk);
  }
  if (!fits || !alignment.is_complete) out += "@@ later differences are not shown @@\n";
  return out;
}

}  // namespace tspec::matching
