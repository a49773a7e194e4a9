#include "tools/merging/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/digest.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"

namespace tspec {
namespace {

constexpr std::size_t kListedProblems = 20;

// "2, 5 to 9"
std::string missing_numbers(const std::map<std::size_t, const Report*>& present,
                            std::size_t count) {
  std::vector<std::string> ranges;
  std::size_t next = 1;
  const auto add_up_to = [&](std::size_t end) {
    if (next + 1 == end) ranges.push_back(std::to_string(next));
    if (next + 1 < end) ranges.push_back(fmt::format("{} to {}", next, end - 1));
    next = end + 1;
  };
  for (const auto& entry : present) add_up_to(entry.first);
  add_up_to(count + 1);
  return join(ranges, ", ");
}

std::string difference(const Report& one, const Report& other) {
  const auto& [mine, theirs] = std::tie(one.run.shard, other.run.shard);
  if (mine.has_value() != theirs.has_value())
    return "only one of them is a shard's; keep merged reports apart";
  if (mine && mine->count != theirs->count)
    return fmt::format("one is of {} shards, the other of {}", mine->count, theirs->count);
  if (mine && (mine->strategy != theirs->strategy || mine->is_shadow != theirs->is_shadow))
    return "they follow different strategies, or one is of a shadow run";
  if (mine && (mine->ids != theirs->ids || mine->tests != theirs->tests))
    return "they selected different tests";
  if (mine && mine->plan != theirs->plan) return "their plans differ";
  if (one.run.metadata != other.run.metadata)
    return "their versions of tspec or their profiles differ";
  if (mine && mine->definitions != theirs->definitions)
    return "a test, a file or an option changed between them; run all shards again";
  return "";
}

class Merger {
 public:
  explicit Merger(std::span<Report> reports) {
    Digest id;
    for (Report& report : reports) {
      if (!admit(report)) continue;
      id.add(report.run.id);
      drop_repeated_tests(report);
      joiner_.add(report.run);
    }
    whole_.id = id.hex().substr(0, 16);
    whole_.metadata = reports[0].run.metadata;
    if (first_ && first_->run.shard) require_everything(*first_->run.shard);
  }

  RunResult take() {
    if (!shards_.empty()) sort_by_position(whole_);
    for (auto& [name, messages] : problems_)
      whole_.tests.push_back(failure_of_run("merge", name, std::move(messages)));
    return std::move(whole_);
  }

 private:
  bool admit(const Report& report) {
    const auto refuse = [&](const char* problem, std::string message) {
      problems_[problem].push_back(std::move(message));
      return false;
    };
    if (report.run.id.empty())
      return refuse("refused run", report.name + " is of a run that ended before any test");
    if (report.run.shard && report.run.shard->strategy == kQueueStrategy)
      return refuse("job of a queue", report.name + " is of one job; use `tspec merge --queue`");
    if (!first_) first_ = &report;
    if (const std::string how = difference(*first_, report); !how.empty()) {
      return refuse("different runs", fmt::format("{} and {} are not of one run: {}", first_->name,
                                                  report.name, how));
    }
    if (!report.run.shard) return true;
    for (const auto& [path, digest] : report.run.shard->programs) {
      const Report* first = holders_.try_emplace(path, &report).first->second;
      if (first->run.shard->programs.at(path) == digest) continue;
      return refuse(
          "different runs",
          fmt::format(
              "{} and {} are not of one run: {} changed between them; run all shards again, "
              "with one copy of the program or with a BUILD",
              first->name, report.name, in_quotes(path)));
    }
    const auto [known, is_new] = shards_.emplace(report.run.shard->index, &report);
    return is_new ||
           refuse("repeated shard", fmt::format("{} and {} are both shard {}", known->second->name,
                                                report.name, known->first));
  }

  void drop_repeated_tests(Report& report) {
    std::erase_if(report.run.tests, [&](const TestResult& result) {
      if (result.test.is_service) return false;
      const auto [known, is_new] = homes_.emplace(result.test.id, &report);
      if (is_new) return false;
      problems_["repeated test"].push_back(fmt::format(
          "{} is in {} and in {}", in_quotes(result.test.id), known->second->name, report.name));
      return true;
    });
  }

  void require_everything(const ShardPlace& shard) {
    if (shards_.size() < shard.count) {
      problems_["missing shard"].push_back(fmt::format(
          "no report of shard {} of {}", missing_numbers(shards_, shard.count), shard.count));
      return;
    }
    auto ids = mapped(homes_, [](const auto& entry) { return entry.first; });
    if (digest_of_ids(std::move(ids)) == shard.ids) return;
    problems_["missing test"].push_back(
        homes_.size() == shard.tests
            ? "the reports hold other tests than were planned"
            : fmt::format("the reports hold {} of the {} tests that were planned", homes_.size(),
                          shard.tests));
  }

  Joiner joiner_;
  RunResult& whole_ = joiner_.whole;
  const Report* first_ = nullptr;
  std::map<std::size_t, const Report*> shards_;
  std::unordered_map<std::string, const Report*> homes_;
  std::map<std::string, const Report*> holders_;  // the first to have each program
  std::map<std::string, std::vector<std::string>> problems_;
};

}  // namespace

std::string digest_of_ids(std::vector<std::string> ids) {
  std::ranges::sort(ids);
  Digest digest;
  for (const std::string& id : ids) digest.add(id);
  return digest.hex();
}

TestResult failure_of_run(const std::string& suite, const std::string& name,
                          std::vector<std::string> messages) {
  AttemptResult attempt{.status = Status::Error};
  if (messages.size() > kListedProblems) {
    messages[kListedProblems] = fmt::format("and {} more", messages.size() - kListedProblems);
    messages.resize(kListedProblems + 1);
  }
  for (std::string& message : messages) attempt.findings.push_back({suite, {}, std::move(message)});
  return {{suite + "." + name, suite, name}, Status::Error, {std::move(attempt)}};
}

void Joiner::add(const RunResult& part) {
  if (!whole.folder) whole.folder = part.folder;
  whole.started_at =
      whole.started_at == 0 ? part.started_at : std::min(whole.started_at, part.started_at);
  whole.seconds = std::max(whole.seconds, part.seconds);
  if (whole.signal == 0) whole.signal = part.signal;
  std::map<std::size_t, std::size_t> slots;
  for (const TestResult& result : part.tests) {
    for (AttemptResult& attempt : whole.tests.emplace_back(result).attempts)
      attempt.slot = slots.try_emplace(attempt.slot, used_slots_ + slots.size()).first->second;
  }
  used_slots_ += slots.size();
}

void sort_by_position(RunResult& run) {
  std::ranges::sort(run.tests, {}, [](const TestResult& result) {
    return std::tuple(result.test.is_service, result.position, std::string_view(result.test.id));
  });
}

RunResult merge_reports(std::span<Report> reports) { return Merger(reports).take(); }

}  // namespace tspec
