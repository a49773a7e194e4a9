// Compares output with the lines of a transcript, an EXPECT_LIKE or a golden file, and words what
// differs.
#pragma once

#include "runtime/attempt/snapshots.hpp"
#include "runtime/matching/placement.hpp"

namespace tspec::steps {

// A line of the text that would match: one that is there already, or a new one.
struct RevisedLine {
  const op::ExpectedLine* kept = nullptr;
  std::string text;  // as it is written
};

class LineComparison {
 public:
  struct Rules {
    Dialect dialect = Dialect::Suite;
    bool is_ordered = true;
    std::size_t blank_lines = 0;  // that may follow the expected ones
    // Whether a line would be misread at this place, unless its start is escaped.
    std::function<bool(std::string_view text, bool is_first, bool is_last)> is_misread;
    std::string_view unscrubbed;  // the output
  };

  // Makes the groups that the lines bind the execution's captures.
  LineComparison(Execution& execution, std::span<const op::ExpectedLine> expected,
                 matching::OutputLines output, const Scrubs& scrubs, Rules rules);

  bool matches() const { return placement_.is_complete; }
  // The rest is for a mismatch. `otherwise` is the place to blame if no expected line is at fault.
  Finding explain(Span otherwise) const;
  std::vector<RevisedLine> revise(PlaceholderFinder& placeholders) const;
  std::string obstacle() const;

 private:
  void make_patterns(const Scrubs& scrubs);
  void add_pattern(const op::ExpectedLine& line, const Scrubs& scrubs, bool follows_group);
  void refuse_hidden_lines() const;
  void refuse_search_of_utf16() const;
  bool would_weaken() const;
  void place();
  matching::Revision ordered_revision() const;
  void publish(const matching::Groups& groups);

  Execution& execution_;
  std::span<const op::ExpectedLine> expected_;
  matching::OutputLines output_;
  Rules rules_;
  std::vector<matching::LinePattern> patterns_;
  // For each pattern. A value may make several of one line, and `blank_lines` come from none.
  std::vector<const op::ExpectedLine*> sources_;
  matching::Placement placement_;
  matching::Revision revision_;
};

// Collects changes to the lines of a source file, and applies them to a part of it.
class LineEditor {
 public:
  // `after` ends the line above the old ones. New lines start with `prefix`.
  void revise(std::span<const op::ExpectedLine> old, const std::vector<RevisedLine>& revised,
              Span after, std::string_view prefix, bool indents_empty_lines = false);
  void replace(Span part, std::string text) {
    edits_.push_back({part.begin, part.end, std::move(text)});
  }
  void remove(Span line);
  void insert(Span after, std::string_view prefix, std::string_view text);

  // Widens `part` to whole lines, and gives their new text.
  std::string applied_to(Span& part) const;

 private:
  struct Edit {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  std::vector<Edit> edits_;
};

// For the lines of a directive such as EXPECT_LIKE.
SnapshotVerdict compare_lines(Execution& execution, const Step& step,
                              std::span<const op::ExpectedLine> expected, std::string_view output,
                              const Scrubs& scrubs, bool is_ordered);

// Whether the line may be a directive that has slipped to the right.
bool looks_like_check(std::string_view line);

// What precedes `span` in its line.
std::string_view prefix_of(Span span);

// Gives the verdict the diff and the update that replace `part` with the editor's text.
void propose_lines(const LineEditor& editor, Span part, SnapshotVerdict& verdict);

}  // namespace tspec::steps
