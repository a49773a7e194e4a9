#include "tools/mutation/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec::mutation {
namespace {

constexpr std::size_t kContextLines = 3;
constexpr std::size_t kShownBefore = 60;
constexpr std::size_t kShownInAll = 120;

// The mutant's line, as it is or with the change, and cut to the part around that.
std::string excerpt(const Mutant& mutant, std::string_view middle) {
  const std::string_view text = mutant.span.file->text();
  const std::string_view line = mutant.span.file->line_at(mutant.span.begin);
  const std::string_view before(line.begin(), text.begin() + mutant.span.begin);
  const std::string_view shown = last_bytes(before, kShownBefore);
  const std::string whole = fmt::format("{}{}{}{}", shown.size() < trim(before).size() ? "..." : "",
                                        shown, middle, text.substr(mutant.span.end, kShownInAll));
  return visible(clipped(trim(whole.substr(0, whole.find('\n'))), kShownInAll));
}

std::string heading(const Mutant& mutant, const Verdict* verdict, Palette palette) {
  const bool has_survived = verdict && verdict->outcome == MutantStatus::Survived;
  std::string text = fmt::format("{} {} {} ({})",
                                 palette.paint(has_survived ? Colour::Red : Colour::Bold,
                                               verdict ? name_of(verdict->outcome) : "untried"),
                                 mutant.id, visible_line(mutant.span.location()), mutant.kind);
  if (verdict && !verdict->test.empty()) text += " by " + visible_line(verdict->test);
  return text + "\n";
}

// One line for each run of mutants that no test reaches.
std::string uncovered_lines(const Source& source, const Results& results, Palette palette) {
  const auto is_uncovered = [&](const Mutant& mutant) {
    const Verdict* verdict = results.verdict_of(mutant);
    return verdict && verdict->outcome == MutantStatus::NoCoverage;
  };
  std::string text;
  const auto end = source.mutants.end();
  for (auto first = source.mutants.begin();
       (first = std::find_if(first, end, is_uncovered)) != end;) {
    const auto after = std::find_if_not(first, end, is_uncovered);
    const std::size_t from = first->span.position().line;
    const std::size_t to = std::prev(after)->span.position().line;
    text += fmt::format("{} {}:{}{} ({})\n",
                        palette.paint(Colour::Red, name_of(MutantStatus::NoCoverage)),
                        visible_line(source.path()), from, to == from ? "" : fmt::format("-{}", to),
                        counted(after - first, "mutant"));
    first = after;
  }
  return text;
}

std::string diff_lines(char sign, std::string_view text, Palette palette) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    // On a terminal it is for reading; elsewhere it has to be exact.
    const std::string shown = sign + (palette.enabled ? visible(line) : std::string(line));
    lines +=
        (sign == ' ' ? shown : palette.paint(sign == '-' ? Colour::Red : Colour::Green, shown)) +
        "\n";
    if (line.size() == text.size()) lines += "\\ No newline at end of file\n";
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

}  // namespace

std::string render_change(const Mutant& mutant) {
  return fmt::format("  - {}\n  + {}", excerpt(mutant, mutant.span.text()),
                     excerpt(mutant, mutant.replacement));
}

void Score::add(const Source& source, const Results& results) {
  const std::array counts = {&killed, &survived, &timed_out, &not_built, &not_covered};
  for (const Mutant& mutant : source.mutants) {
    const Verdict* verdict = results.verdict_of(mutant);
    ++*(verdict ? counts.at(static_cast<std::size_t>(verdict->outcome)) : &untried);
  }
  const auto record = results.files.find(source.path());
  if (record == results.files.end()) return;
  for (const Verdict& verdict : record->second.retired)
    ++*counts.at(static_cast<std::size_t>(verdict.outcome));
}

std::optional<double> Score::percent() const {
  const std::size_t noticed = killed + timed_out;
  const std::size_t all = noticed + survived + not_covered;
  if (all == 0) return std::nullopt;
  return 100 * static_cast<double>(noticed) / static_cast<double>(all);
}

std::string Score::text() const {
  // Rounded down, so that 100% means all.
  std::string line = percent() ? fmt::format("{:.1f}%", std::floor(*percent() * 10) / 10) : "none";
  line += fmt::format(": {} killed, {} survived, {} timed out, {} did not build", killed, survived,
                      timed_out, not_built);
  if (not_covered > 0) line += fmt::format(", {} not covered", not_covered);
  return untried == 0 ? line : line + fmt::format(", {} untried", untried);
}

Score score_of(const Setup& setup, const Results& results) {
  Score score;
  for (const Source& source : setup.sources) score.add(source, results);
  return score;
}

std::string render_results(const Setup& setup, const Results& results, bool lists_all,
                           Palette palette) {
  std::string text;
  std::string scores;
  for (const Source& source : setup.sources) {
    for (const Mutant& mutant : source.mutants) {
      const Verdict* verdict = results.verdict_of(mutant);
      if (lists_all || (verdict && verdict->outcome == MutantStatus::Survived))
        text += heading(mutant, verdict, palette) + render_change(mutant) + "\n";
    }
    if (!lists_all) text += uncovered_lines(source, results, palette);
    Score score;
    score.add(source, results);
    const auto record = results.files.find(source.path());
    const bool is_unused = record != results.files.end() && record->second.is_unused;
    scores += fmt::format("{} {}{}\n", visible_line(source.path()), score.text(),
                          is_unused ? "; no test uses it" : "");
  }
  if (!text.empty()) text += "\n";
  return without_ci_markers(text + (setup.sources.size() > 1 ? scores : "")) +
         palette.paint(Colour::Bold, "score " + score_of(setup, results).text()) + "\n";
}

std::string render_mutant(const Mutant& mutant, const Verdict* verdict, Palette palette) {
  const std::string_view text = mutant.span.file->text();
  const auto start_of_line = [&](std::size_t at) { return text.substr(0, at).rfind('\n') + 1; };
  const auto end_of_line = [&](std::size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
  };
  const std::size_t begin = start_of_line(mutant.span.begin);
  const std::size_t end = end_of_line(mutant.span.end);
  std::size_t first = begin;
  std::size_t last = end;
  for (std::size_t i = 0; i < kContextLines; ++i) {
    if (first > 0) first = start_of_line(first - 1);
    last = end_of_line(last);
  }
  const auto part = [&](std::size_t from, std::size_t to) { return text.substr(from, to - from); };
  const std::string changed = fmt::format("{}{}{}", part(begin, mutant.span.begin),
                                          mutant.replacement, part(mutant.span.end, end));
  const auto count_lines = [](std::string_view lines) {
    return std::ranges::count(lines, '\n') + (lines.empty() || lines.ends_with('\n') ? 0 : 1);
  };
  const auto around = count_lines(part(first, begin)) + count_lines(part(end, last));
  const std::string name = visible_line(mutant.span.file->name());
  return heading(mutant, verdict, palette) +
         (verdict && !verdict->reason.empty() ? "  = " + visible_line(verdict->reason) + "\n"
                                              : "") +
         fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n@@ -{2},{3} +{2},{4} @@\n", name,
                     contains(name, " ") ? "\t" : "", count_lines(part(0, first)) + 1,
                     around + count_lines(part(begin, end)), around + count_lines(changed)) +
         diff_lines(' ', part(first, begin), palette) + diff_lines('-', part(begin, end), palette) +
         diff_lines('+', changed, palette) + diff_lines(' ', part(end, last), palette);
}

}  // namespace tspec::mutation
