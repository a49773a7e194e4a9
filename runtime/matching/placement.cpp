// Each `...` cuts the patterns into runs, and each run is placed as early as it can end.
#include "runtime/matching/placement.hpp"

#include <algorithm>

namespace tspec::matching {
namespace {

class Placer {
 public:
  Placer(LinePatterns patterns, OutputLines lines)
      : patterns_(patterns), lines_(lines), limit_(patterns.size() + lines.size()) {}

  Placement place() {
    const auto is_gap = [](const LinePattern& each) {
      return each.form.kind == LineForm::Kind::Gap;
    };
    for (std::size_t begin = 0;; begin = end_ + 1) {
      begin_ = result_.pattern = begin;
      end_ = std::ranges::find_if(patterns_.subspan(begin), is_gap) - patterns_.begin();
      if (!place_run()) return std::move(result_);
      if (end_ == patterns_.size()) break;
    }
    result_.is_complete = true;
    return std::move(result_);
  }

 private:
  // One way to have got as far as a pattern.
  struct Thread {
    std::size_t pattern;
    std::shared_ptr<const Groups> groups;
  };

  bool place_run() {
    const LinePatterns run = patterns_.subspan(begin_, end_ - begin_);
    const bool has_fixed_size = std::ranges::none_of(
        run, [](const LinePattern& each) { return each.form.is_optional || each.form.repeats; });
    const bool is_last = end_ == patterns_.size();
    if (begin_ == 0 || !has_fixed_size) return simulate(begin_ > 0, is_last);
    if (is_last) {
      result_.line = std::max(result_.line + run.size(), lines_.size()) - run.size();
      return simulate(false, true);
    }
    const auto is_literal = [](const LinePattern& each) { return each.only_line().has_value(); };
    return std::ranges::all_of(run, is_literal) ? find_literals(run) : simulate(true, false);
  }

  // Knuth, Morris and Pratt's search.
  bool find_literals(LinePatterns run) {
    std::vector<std::size_t> border(run.size() + 1);
    const auto extend = [&](std::size_t matched, OutputLine line) {
      while (matched > 0 && run[matched].only_line() != line) matched = border[matched];
      return run[matched].only_line() == line ? matched + 1 : 0;
    };
    for (std::size_t i = 1; i < run.size(); ++i)
      border[i + 1] = extend(border[i], *run[i].only_line());
    std::size_t matched = 0;
    for (std::size_t line = result_.line; matched < run.size(); ++line) {
      if (line == lines_.size()) return false;
      matched = extend(matched, lines_[line]);
      if (begin_ + matched <= result_.pattern) continue;
      result_.pattern = begin_ + matched;
      result_.line = line + 1;
    }
    return true;
  }

  // Follows all ways at once, as a nondeterministic automaton.
  bool simulate(bool starts_anywhere, bool ends_output) {
    const std::size_t first_line = result_.line;
    const auto at_start = std::make_shared<const Groups>(result_.groups);
    reached_at_.assign(end_ - begin_ + 1, kNoLine);
    Thread furthest{begin_, at_start};
    std::vector<Thread> threads;
    bool is_placed = false;
    for (std::size_t line = first_line;; ++line) {
      if (starts_anywhere || line == first_line) add({begin_, at_start}, line, threads);
      if (threads.empty()) break;
      std::ranges::sort(threads, std::greater(), &Thread::pattern);
      // A run that nothing has begun is looked for from the gap on.
      if (threads[0].pattern >=
          furthest.pattern + (starts_anywhere && furthest.pattern == begin_)) {
        furthest = threads[0];
        result_.line = line;
      }
      is_placed = threads[0].pattern == end_ && (!ends_output || line == lines_.size());
      if (is_placed || line == lines_.size()) break;
      for (Thread& thread : std::exchange(threads, {})) advance(std::move(thread), line, threads);
    }
    result_.pattern = furthest.pattern;
    result_.groups = *furthest.groups;
    return is_placed;
  }

  void advance(Thread thread, std::size_t line, std::vector<Thread>& next) {
    if (thread.pattern == end_) return;
    const LinePattern& pattern = patterns_[thread.pattern];
    if (!pattern.accepts(lines_[line], *thread.groups)) return;
    if (pattern.has_groups() && pattern.form.kind == LineForm::Kind::Regex) {
      auto groups = std::make_shared<Groups>(*thread.groups);
      pattern.bind(lines_[line], *groups);
      thread.groups = std::move(groups);
    }
    if (pattern.form.repeats) add(thread, line + 1, next);
    add({thread.pattern + 1, std::move(thread.groups)}, line + 1, next);
  }

  void add(Thread thread, std::size_t line, std::vector<Thread>& threads) {
    for (; std::exchange(reached_at_[thread.pattern - begin_], line) != line; ++thread.pattern) {
      limit_.step();
      threads.push_back(thread);
      if (thread.pattern == end_ || !patterns_[thread.pattern].form.is_optional) return;
    }
  }

  LinePatterns patterns_;
  OutputLines lines_;
  WorkLimit limit_;
  Placement result_;
  std::size_t begin_ = 0;  // of the current run
  std::size_t end_ = 0;
  std::vector<std::size_t> reached_at_;  // for each of its patterns, the latest line
};

}  // namespace

Placement place_in_order(LinePatterns patterns, OutputLines lines) {
  return Placer(patterns, lines).place();
}

}  // namespace tspec::matching
