#include "runtime/shell/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "runtime/shell/missing_files.hpp"

namespace tspec::bash {
namespace {

constexpr int kSignalBase = 128;
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;

bool is_abnormal(int status) {
  return status == kNotExecutable || status == kNotFound ||
         (status > kSignalBase + SIGHUP && status <= kSignalBase + SIGSYS);
}

std::size_t number_in(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::vector<int> numbers_in(std::string_view text) {
  std::vector<int> numbers;
  for (const std::string_view word : split(text, " ")) {
    if (!word.empty()) numbers.push_back(static_cast<int>(number_in(word)));
  }
  return numbers;
}

// The first may have been cut short.
std::vector<Token> tokens_in(std::string_view text) {
  std::vector<Token> tokens;
  for (const std::string_view part : split(text.substr(text.find('\037') + 1), "\037")) {
    if (!part.empty()) tokens.push_back({Token::Kind{part[0]}, std::string(part.substr(1))});
  }
  return tokens;
}

template <typename Enum, std::size_t Count>
std::optional<Enum> named(std::string_view name, const std::array<const char*, Count>& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::optional<Event> parse_event(std::string_view text) {
  constexpr std::size_t kFields = 11;
  const auto fields = split(text, "\t");
  if (fields.size() != kFields) return std::nullopt;
  const auto kind = named<Event::Kind>(
      fields[1],
      std::array{"failed", "succeeded", "undecided", "ended", "crashed", "job", "unwatched",
                 "running", "refuted", "exit", "exec", "words", "negated", "exited", "returned"});
  const auto role = named<Event::Role>(fields[2], std::array{"top", "inner", "job"});
  std::vector<int> statuses = numbers_in(fields[8]);
  if (!kind || !role || fields[3].empty() || statuses.empty()) return std::nullopt;
  return Event{.command_number = number_in(fields[0]),
               .exchange = contains(fields[0], ".") ? number_in(split(fields[0], ".")[1]) : 0,
               .kind = *kind,
               .role = *role,
               .is_loading = fields[3].starts_with('1'),
               .is_computed = fields[3].substr(1).starts_with('1'),
               .is_early = fields[3].ends_with('1'),
               .site = number_in(fields[4]),
               .substitution = number_in(fields[5]),
               .line = number_in(fields[6]),
               .file = std::string(fields[7]),
               .statuses = std::move(statuses),
               .unstarted = numbers_in(fields[9]),
               .command = std::string(fields[10])};
}

std::string Failure::place() const {
  std::vector<std::string> parts;
  if (line > 0) parts.push_back(fmt::format("line {}{}{}", line, file.empty() ? "" : " of ", file));
  if (is_in_substitution) parts.emplace_back("in a substitution");
  if (stage > 0) parts.push_back(fmt::format("stage {}", stage));
  return join(parts, ", ");
}

bool Failure::is_of_preparation(std::string_view output) const {
  if (is_computed && status == 1 && has_redirection_error(output)) return true;
  const std::string_view name = std::string_view(command).substr(0, command.find(' '));
  return kind == Kind::Failed && status < kNotExecutable &&
         (is_preparation(name) || name == "eval");
}

void FailureLog::add(const Event& event) {
  using enum Event::Kind;
  if (event.exchange > exchange_) {
    early_events_.emplace(event.exchange, event);
    return;
  }
  if (event.kind == JobRunning) {
    running_jobs_.erase(event.statuses[0]);
    if (const Site* site = site_of(event)) running_jobs_[event.statuses[0]] = site->stages[0].text;
    return;
  }
  if (event.kind == Refuted) {
    has_refuted_ |= !event.is_loading;
    return;
  }
  if (event.kind >= Words) return add_words(event);
  if (event.kind == Crashed) return add_crashes(event);
  if (event.kind == Unwatched || (event.kind == Failed && !event.unstarted.empty() && !is_stopping))
    return add_failure(event);
  if (event.kind == Ended || (is_stopping && (event.kind == Failed || event.kind == JobFailed)))
    add_crashes(event);
  has_said_terminated |=
      is_stopping && event.kind == Ended && event.statuses.back() == kSignalBase + SIGTERM;
  if (event.kind == Ended || is_stopping) return;
  // What a job's parts do adds up to the job's status, which is judged.
  if (event.role == Event::Role::Job) return;
  if (event.kind != Exit && event.kind != Exec) {
    add_failure(event);
  } else if (event.role != Event::Role::Top) {
    event.kind == Exec ? explained_.set() : explained_.set(event.statuses[0] % kStatuses);
  } else if (!event.is_loading) {
    has_left_on_purpose_ = true;
  } else if (!shell_error_) {
    shell_error_ = {.kind = Failure::Kind::ShellError, .command = "a SOURCE ended the shell"};
  }
}

void FailureLog::next_exchange() {
  shell_error_ = returned_ = passed_on_ = abnormal_ = first_top_ = std::nullopt;
  has_refuted_ = false;
  first_inner_.clear();
  explained_.reset();
  ++exchange_;
  while (!early_events_.empty() && early_events_.begin()->first == exchange_)
    add(early_events_.extract(early_events_.begin()).mapped());
}

void FailureLog::add_words(const Event& event) {
  using enum Event::Kind;
  const auto cause =
      event.unstarted.empty()
          ? missing_file_among(tokens_in(event.command), event.statuses,
                               {event.is_computed, event.kind != Words, event.kind == Negated})
          : "the program never ran: a file could not be opened for it";
  if (event.kind >= Exited && site_of(event)) {
    const auto failed = std::ranges::find_if(
        event.statuses, [](int status) { return status != 0 && status != kSignalBase + SIGPIPE; });
    if (failed != event.statuses.end())
      passed_on_ = describe(event, failed - event.statuses.begin());
  }
  std::optional<Failure>& kept = event.kind == Returned ? returned_ : shell_error_;
  if (cause && !kept && !is_stopping) kept = {.kind = Failure::Kind::ShellError, .cause = *cause};
}

void FailureLog::add_crashes(const Event& event) {
  constexpr std::array kStops = {SIGINT, SIGKILL, SIGPIPE, SIGTERM};
  for (std::size_t stage = 0; stage < event.statuses.size() && !abnormal_; ++stage) {
    const int status = event.statuses[stage];
    if (is_abnormal(status) && std::ranges::count(kStops, status - kSignalBase) == 0)
      abnormal_ = describe(event, stage);
  }
}

void FailureLog::add_failure(const Event& event) {
  const auto keep_first = [](std::optional<Failure>& kept, const Failure& failure) {
    if (!kept) kept = failure;
  };
  const bool is_negation = event.kind == Event::Kind::Succeeded;
  std::optional<Failure> first;
  for (std::size_t stage = 0; stage < event.statuses.size(); ++stage) {
    Failure failure = describe(event, stage);
    const int status = failure.status;
    if (status == 0 || (status == kSignalBase + SIGPIPE && failure.has_reader)) continue;
    const bool ran_subshell = !is_negation && is_subshell(event, stage);
    const bool is_unexplained =
        ran_subshell && status <= kSignalBase && !explained_[status % kStatuses];
    if (is_unexplained || event.is_loading || std::ranges::count(event.unstarted, stage) > 0) {
      failure.kind = Failure::Kind::ShellError;
      keep_first(shell_error_, failure);
    }
    // A subshell knows better which of its commands failed.
    const auto cause = std::ranges::find(first_inner_, status, &Failure::status);
    if (cause != first_inner_.end()) {
      if (ran_subshell) failure = *cause;
      failure.is_early = event.is_early || cause->is_early;
    }
    if (is_abnormal(status)) keep_first(abnormal_, failure);
    if (first && first->second_failure.empty())
      first->second_failure =
          fmt::format("stage {} exited with {}: {}", stage + 1, status, failure.command);
    keep_first(first, failure);
  }
  if (!first) return;
  if (event.role == Event::Role::Top) {
    if (first_top_ && event.kind == Event::Kind::JobFailed)
      first_top_->second_failure =
          fmt::format("a job exited with {}: {}", first->status, first->command);
    keep_first(first_top_, *first);
    return;
  }
  explained_.set(first->status % kStatuses);
  if (std::ranges::count(first_inner_, first->status, &Failure::status) == 0)
    first_inner_.push_back(*first);
}

const Site* FailureLog::site_of(const Event& event) const {
  if (event.kind == Event::Kind::Crashed || event.site == 0 || event.site >= sites.size())
    return nullptr;
  const Site& site = sites[event.site];
  if (site.stages.size() != event.statuses.size()) return nullptr;
  // A command inside a redirected function or group also reports that site.
  const bool is_the_site =
      site.stages.size() > 1 || event.kind != Event::Kind::Failed || !event.unstarted.empty() ||
      (event.command.starts_with("( ") && site.stages[0].text.starts_with('(')) ||
      contains(event.command, "__tspec");
  return is_the_site ? &site : nullptr;
}

bool FailureLog::is_subshell(const Event& event, std::size_t stage) const {
  if (event.kind != Event::Kind::Failed) return false;
  if (event.role == Event::Role::Top && event.substitution != 0) return true;
  const Site* site = site_of(event);
  if (!site) return false;
  const Site::Stage& written = site->stages[stage];
  return written.is_compound && (site->stages.size() > 1 || written.text.starts_with('('));
}

Failure FailureLog::describe(const Event& event, std::size_t stage) const {
  const bool is_negation = event.kind == Event::Kind::Succeeded;
  const auto original = original_paths.find(event.file);
  // What bash calls the source of a function in its -c command.
  const bool is_in_command = event.file == "environment" || event.file == "main";
  Failure failure{.kind = is_negation ? Failure::Kind::Succeeded : Failure::Kind::Failed,
                  .status = is_negation ? 1 : event.statuses[stage],
                  .file = original != original_paths.end() ? original->second
                          : is_in_command                  ? ""
                                                           : event.file,
                  .line = event.line,
                  .stage = event.statuses.size() > 1 ? stage + 1 : 0,
                  .has_reader = stage + 1 < event.statuses.size(),
                  .is_in_substitution = event.substitution != 0,
                  .is_computed = event.is_computed,
                  .is_early = event.is_early,
                  .command = event.command};
  if (event.kind == Event::Kind::Undecided) failure.kind = Failure::Kind::Undecided;
  const bool is_rewritten = contains(event.command, "__tspec");
  const Site* site = site_of(event);
  if (site) {
    failure.command = site->stages[stage].text;
    failure.stages = mapped(site->stages, [](const Site::Stage& each) { return each.text; });
  } else if (failure.is_in_substitution && event.substitution < sites.size()) {
    // bash numbers the lines of a substitution in its own way.
    site = &sites[event.substitution];
    if (is_rewritten || event.role == Event::Role::Top) failure.command = site->stages[0].text;
  } else if (is_rewritten) {
    failure.command.clear();
  }
  if (site) {
    failure.file = site->file;
    failure.line = site->line;
  }
  return failure;
}

std::optional<Failure> FailureLog::failure() const {
  if (shell_error_) return shell_error_;
  if (abnormal_) return abnormal_;
  if (returned_ && first_top_ && first_top_->command.starts_with("return")) return returned_;
  if (first_top_ || first_inner_.empty()) return first_top_;
  return first_inner_.front();
}

std::optional<Failure> FailureLog::failure_after(int shell_status) const {
  if (auto reported = failure()) return reported;
  if (shell_status == 0 || has_left_on_purpose_) return std::nullopt;
  return Failure{.kind = Failure::Kind::ShellError, .status = shell_status};
}

const std::string* FailureLog::running_job(int pid) const {
  const auto found = running_jobs_.find(pid);
  return found == running_jobs_.end() ? nullptr : &found->second;
}

}  // namespace tspec::bash
