// One line of expected output, and the lines that it accepts.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/line_form.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec::matching {

struct OutputLine {
  std::string_view text;
  bool lacks_newline = false;

  bool operator==(const OutputLine&) const = default;
};

using OutputLines = std::span<const OutputLine>;
std::vector<OutputLine> split_output(std::string_view text);

// The values of named groups.
using Groups = std::map<std::string, std::string, std::less<>>;

class LinePattern {
 public:
  // A `verbatim` line is accepted too. Throws RegexSyntaxError.
  LinePattern(LineForm line_form, std::string pattern,
              std::optional<std::string> verbatim = std::nullopt, Dialect dialect = Dialect::Suite);
  // For a line that uses the groups of lines above it.
  LinePattern(LineForm line_form, std::function<LinePattern(const Groups&)> make);

  LineForm form;
  std::string text;

  // Both may throw RegexGaveUp.
  bool accepts(OutputLine line, const Groups& known) const;
  // Adds the groups that it binds in an accepted line.
  void bind(OutputLine line, Groups& groups) const;

  bool has_groups() const { return make_ || (regex_ && !regex_->named_groups().empty()); }
  bool is_gap() const { return form.is_gap(); }
  // The only line that it accepts, if it is that simple.
  std::optional<OutputLine> only_line() const;
  // Itself, or what it is with these groups.
  const LinePattern& given(const Groups& known) const;

 private:
  std::optional<std::string> verbatim_;
  Dialect dialect_ = Dialect::Suite;
  std::shared_ptr<const Regex> regex_;
  std::function<LinePattern(const Groups&)> make_;
  mutable std::shared_ptr<const std::pair<Groups, LinePattern>> last_made_;
};

using LinePatterns = std::span<const LinePattern>;

// A regex that matches a whole line or nothing.
std::string whole_line_regex(std::string_view pattern);
// Makes `text` stand for itself in a glob.
std::string escape_glob(std::string_view text);

// Lets a search do linear work without limit, and more only for a time.
class WorkLimit {
 public:
  explicit WorkLimit(std::size_t size) : free_steps_(kStepsPerLine * size) {}
  // Throws RegexGaveUp.
  void step();

 private:
  static constexpr std::size_t kStepsPerLine = 8;

  std::size_t free_steps_;
  std::size_t steps_ = 0;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
};

}  // namespace tspec::matching
