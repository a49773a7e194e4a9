#include "runtime/matching/line_pattern.hpp"

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/matching/line_syntax.hpp"
#include "runtime/matching/text.hpp"

namespace tspec::matching {
namespace {

using Kind = LineForm::Kind;

std::size_t after_character(std::string_view text, std::size_t at) {
  do {
    ++at;
  } while (at < text.size() && continues_character(text[at]));
  return at;
}

// Only the latest * is ever tried again, so no pattern takes exponential time.
bool matches_line_glob(std::string_view glob, std::string_view line) {
  std::size_t in_glob = 0;
  std::size_t in_line = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  WorkLimit limit(glob.size() + line.size());
  while (in_line < line.size()) {
    limit.step();
    const std::string_view rest = glob.substr(in_glob);
    const bool is_escaped =
        rest.size() > 1 && rest[0] == '\\' && contains("*?\\", rest.substr(1, 1));
    if (rest.starts_with('*')) {
      retry = {++in_glob, in_line};
    } else if (rest.starts_with('?')) {
      ++in_glob;
      in_line = after_character(line, in_line);
    } else if (!rest.empty() && rest[is_escaped ? 1 : 0] == line[in_line]) {
      in_glob += is_escaped ? 2 : 1;
      ++in_line;
    } else if (retry) {
      in_glob = retry->first;
      in_line = ++retry->second;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', in_glob) == std::string_view::npos;
}

}  // namespace

std::vector<OutputLine> split_output(std::string_view text) {
  std::vector<OutputLine> lines;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    lines.push_back({without_newline(line), !line.ends_with('\n')});
  }
  return lines;
}

LinePattern::LinePattern(LineForm line_form, std::string pattern,
                         std::optional<std::string> verbatim, Dialect dialect)
    : form(line_form), text(std::move(pattern)), verbatim_(std::move(verbatim)), dialect_(dialect) {
  if (form.kind == Kind::Regex) regex_ = std::make_shared<Regex>(whole_line_regex(text));
  if (form.kind == Kind::GapWithout) regex_ = std::make_shared<Regex>(text);
}

LinePattern::LinePattern(LineForm line_form, std::function<LinePattern(const Groups&)> make)
    : form(line_form), make_(std::move(make)) {}

const LinePattern& LinePattern::given(const Groups& known) const {
  if (!make_) return *this;
  if (!last_made_ || last_made_->first != known)
    last_made_ = std::make_shared<std::pair<Groups, LinePattern>>(known, make_(known));
  return last_made_->second;
}

bool LinePattern::accepts(OutputLine line, const Groups& known) const {
  if (make_) return given(known).accepts(line, known);
  if (line.text == verbatim_ && !line.lacks_newline) return true;
  if (!is_gap() && line.lacks_newline != form.lacks_newline) return false;
  switch (form.kind) {
    case Kind::Glob: return matches_line_glob(text, line.text);
    case Kind::Regex: return regex_->search(line.text).has_value();
    case Kind::Gap: return true;
    case Kind::Never: return false;
    case Kind::GapWithout: {
      // No colour, byte order mark or carriage return may hide what is forbidden.
      std::string plain = without_colour(without_byte_order_marks(line.text));
      if (plain.ends_with('\r')) plain.pop_back();
      std::ranges::replace(plain, '\r', '\n');
      return !contains(plain, text) && !regex_->search(line.text) &&
             (plain == line.text || !regex_->search(plain));
    }
    case Kind::Literal: break;
  }
  if (line.text == text || dialect_ != Dialect::Cram) return line.text == text;
  const MarkedLine written = read_markers(line.text, Dialect::Cram);
  return written.is_escaped && unescape_line(written.text, Dialect::Cram) == text;
}

void LinePattern::bind(OutputLine line, Groups& groups) const {
  if (make_) return given(groups).bind(line, groups);
  const auto match =
      form.kind == Kind::Regex && has_groups() ? regex_->search(line.text) : std::nullopt;
  if (!match) return;
  for (const NamedGroup& group : regex_->named_groups()) {
    const auto& range = match->groups[group.number];
    groups[group.name] = range ? range->in(line.text) : "";
  }
}

std::optional<OutputLine> LinePattern::only_line() const {
  if (form.kind != Kind::Literal || make_ || verbatim_ || dialect_ == Dialect::Cram)
    return std::nullopt;
  return OutputLine{text, form.lacks_newline};
}

std::string whole_line_regex(std::string_view pattern) {
  // Flags such as (?i) must stay at the start.
  const std::size_t flags_end = pattern.find_first_not_of("aimsux", 2);
  const bool has_flags =
      pattern.starts_with("(?") && flags_end < pattern.size() && pattern[flags_end] == ')';
  const std::string_view flags = pattern.substr(0, has_flags ? flags_end + 1 : 0);
  return std::string(flags) + R"(\A(?:)" + std::string(pattern.substr(flags.size())) +
         (contains(flags, "x") ? "\n" : "") + R"()\Z)";
}

std::string escape_glob(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(contains("*?\\", {&c, 1}) ? "\\" : "") += c;
  return escaped;
}

void WorkLimit::step() {
  constexpr std::size_t kStepsPerLook = 256;
  if (++steps_ <= free_steps_ || steps_ % kStepsPerLook != 0) return;
  const auto now = std::chrono::steady_clock::now();
  if (!deadline_) deadline_ = now + Regex::kTimeLimit;
  if (now > *deadline_)
    throw RegexGaveUp("these patterns fit the output in too many ways; make them more exact");
}

}  // namespace tspec::matching
