#include "driver/run/updates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/secrets.hpp"
#include "base/state_folder.hpp"
#include "driver/project.hpp"
#include "driver/run/named_paths.hpp"
#include "driver/run/rewrite.hpp"

namespace tspec {
namespace {

using Kind = Update::Kind;

using Moment = std::chrono::system_clock::time_point;

SnapshotText text_of(const Update& update) { return {update.text, update.placeholders}; }

// One snapshot or threshold, and what the tests that share it want it to be.
struct Target {
  const Update* wanted = nullptr;
  const TestDescription* wanted_by = nullptr;
  const TestDescription* opposed_by = nullptr;
  const AttemptResult* wanted_in = nullptr;
  std::string obstacle;

  void hear(const Update& update, const TestDescription* test, const AttemptResult& attempt) {
    const bool is_higher =
        wanted && update.kind == Kind::Threshold && update.amount > wanted->amount;
    if (!update.held && (!wanted || is_higher)) {
      wanted = &update;
      wanted_by = test;
      wanted_in = &attempt;
    } else if (update.kind != Kind::Threshold &&
               (update.held || text_of(update) != text_of(*wanted) ||
                update.entries != wanted->entries)) {
      opposed_by = test;
    }
  }
};

class Targets {
 public:
  explicit Targets(Reviewer& reviewer) : reviewer_(reviewer) {}

  Target& of(const Update& update) {
    if (update.path.empty()) return directives_[update.location.file][update.begin];
    return files_[std::filesystem::weakly_canonical(update.path)];
  }

  void write(const Workspace& workspace, bool is_complete, Moment run_start) {
    NamedPaths named_paths(workspace);
    // All are judged before any is written, since a suite may read one as it loads.
    for (auto& [path, target] : files_) {
      if (target.wanted && target.obstacle.empty() && is_complete)
        target.obstacle = named_paths.obstacle_to_updating(path, *target.wanted);
    }
    refuse_nested_targets();
    for (auto& [path, target] : files_) {
      if (!is_writable(target, is_complete)) continue;
      try {
        if (target.wanted->kind == Kind::Tree) {
          copy_replaced_files(path, target.wanted->entries,
                              [&] { return place_for_copies(path, workspace); });
          rewrite_tree(path, target.wanted->entries, run_start);
        } else {
          rewrite_file(path, target.wanted->text[0], [&] {
            if (time_of_last_change(path) >= run_start) return false;
            keep_copy(path, workspace);
            return true;
          });
        }
      } catch (const std::runtime_error& error) {
        target.obstacle = error.what();
      }
    }
    for (const Unit& unit : workspace.program().units) {
      const auto targets = directives_.find(unit.source->name());
      if (targets != directives_.end()) write_suite(unit, targets->second, is_complete, workspace);
    }
  }

 private:
  // To write the inner one would change what the outer one expects.
  void refuse_nested_targets() {
    for (auto& [path, target] : files_) {
      for (std::filesystem::path above = path; above.has_relative_path();) {
        above = above.parent_path();
        const auto outer = files_.find(above);
        if (outer == files_.end()) continue;
        const std::string obstacle = fmt::format("{} lies in {}, which is expected too",
                                                 std::filesystem::proximate(path).native(),
                                                 std::filesystem::proximate(above).native());
        for (Target* each : {&target, &outer->second}) {
          if (each->obstacle.empty()) each->obstacle = obstacle;
        }
      }
    }
  }

  // A command can reach an expected file in ways that no search of the suites would find.
  std::filesystem::path place_for_copies(const std::string& golden, const Workspace& workspace) {
    const std::string& root = workspace.world().root;
    if (copies_.empty()) {
      make_state_folder(state_folder(root));
      copies_ = make_unique_folder(state_folder(root) + "/replaced-");
      workspace.notices().note("the expected files that were overwritten or deleted are kept in " +
                               std::filesystem::proximate(copies_).native());
    }
    return copies_ / std::filesystem::relative(golden, lies_in(golden, root) ? root : "/");
  }

  void keep_copy(const std::string& file, const Workspace& workspace) {
    if (!std::filesystem::is_regular_file(file)) return;
    const std::filesystem::path copy = place_for_copies(file, workspace);
    std::filesystem::create_directories(copy.parent_path());
    std::filesystem::copy_file(file, copy, std::filesystem::copy_options::skip_existing);
  }

  bool is_writable(Target& target, bool is_complete) {
    if (!target.wanted) return false;
    if (!is_complete) target.obstacle = "the run did not finish";
    std::vector<std::string_view> texts(target.wanted->text.begin(), target.wanted->text.end());
    for (const TreeEntry& entry : target.wanted->entries)
      texts.insert(texts.end(), {entry.path, entry.content});
    std::string_view secret = target.wanted->broken_secret;
    for (const std::string_view text : texts) {
      for (const SecretPlace& place : find_secrets(text)) secret = place.variable;
    }
    if (!secret.empty())
      target.obstacle = fmt::format("that would store the secret {}; SCRUB it", secret);
    if (target.opposed_by == target.wanted_by) {
      target.obstacle = "this test needs different texts here; SCRUB what varies";
    } else if (target.opposed_by) {
      target.obstacle = fmt::format("{} and {} share it and disagree", target.wanted_by->id,
                                    target.opposed_by->id);
    }
    const std::vector<Finding>& findings = target.wanted_in->findings;
    const auto change = std::ranges::find(findings, target.wanted->location, &Finding::location);
    if (target.obstacle.empty() && reviewer_ &&
        (change == findings.end() || !reviewer_(*target.wanted_by, *change)))
      target.obstacle = "it was not accepted";
    return target.obstacle.empty();
  }

  void write_suite(const Unit& unit, std::map<std::uint32_t, Target>& targets, bool is_complete,
                   const Workspace& workspace) {
    const SourceFile& file = *unit.source;
    std::string text;
    std::size_t done = 0;
    for (auto& [begin, target] : targets) {
      if (!is_writable(target, is_complete)) continue;
      const Update& update = *target.wanted;
      const Span span{&file, begin, update.end};
      const auto rewritten = update.kind == Kind::Lines ? std::optional(update.text[0])
                             : update.kind == Kind::Inline
                                 ? rewrite_snapshot(span, text_of(update))
                                 : rewrite_threshold(span, update.text[0]);
      if (!rewritten) {
        target.obstacle = "that would lose its placeholders";
        continue;
      }
      text.append(file.text().substr(done, begin - done)).append(*rewritten);
      done = span.end;
    }
    if (done == 0) return;
    try {
      text += file.text().substr(done);
      if (text.size() > kMaxFileBytes)
        throw std::runtime_error("the suite would be over 64 MB; use EXPECT_FILE");
      rewrite_file(file.name(), text, [&] {
        if (real_disk().read(file.name()) != file.text()) return false;
        // Prose between two forgotten fences looks like output.
        if (unit.document && unit.document->format != TranscriptFormat::Cram)
          keep_copy(std::filesystem::canonical(file.name()), workspace);
        return true;
      });
    } catch (const std::runtime_error& error) {
      for (auto& entry : targets) entry.second.obstacle = error.what();
    }
  }

  Reviewer& reviewer_;
  std::filesystem::path copies_;
  std::map<std::string, Target> files_;
  std::map<std::string, std::map<std::uint32_t, Target>> directives_;
};

void settle(AttemptResult& attempt, Targets& targets) {
  std::map<std::string, std::string> obstacles;
  for (const Update& update : attempt.updates) {
    const std::string& obstacle = targets.of(update).obstacle;
    if (update.held) continue;
    if (!obstacle.empty()) {
      obstacles[update.location.text()] = obstacle;
      continue;
    }
    const std::string place = !update.path.empty()
                                  ? std::filesystem::proximate(update.path).string()
                                  : update.location.text();
    if (std::ranges::count(attempt.updated, place) == 0 &&
        (update.new_codes.empty() || !update.new_codes[0].starts_with(place + " ")))
      attempt.updated.push_back(place);
    std::ranges::copy(update.new_codes, std::back_inserter(attempt.updated));
    for (const TreeEntry& entry : update.entries) {
      if (entry.kind == TreeEntry::Kind::Missing)
        attempt.updated.push_back(fmt::format("{}/{} (deleted)", place, entry.path));
    }
  }
  std::erase_if(attempt.findings, [&](const Finding& finding) {
    return !obstacles.contains(finding.location.text());
  });
  for (Finding& finding : attempt.findings) {
    finding.notes.push_back({"not updated", obstacles.at(finding.location.text())});
  }
  if (obstacles.empty()) attempt.status = Status::Pass;
}

}  // namespace

void UpdatingObserver::test_finished(const TestResult& result) {
  if (!result.awaits_update()) inner_.test_finished(result);
}

void UpdatingObserver::apply_updates(RunResult& run, const std::vector<Treatment>& treatments) {
  Targets targets(reviewer_);
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    const TestResult& result = run.tests[i];
    for (const AttemptResult& attempt : result.attempts) {
      for (const Update& update : attempt.updates) {
        Target& target = targets.of(update);
        target.hear(update, &result.test, attempt);
        if (!update.held && treatments.at(i).is_suppressed && result.attempts.size() == 1) {
          target.obstacle = "one run of an unreliable test is not enough; add --repeat 3";
        }
      }
    }
  }
  // A test that did not run might have disagreed.
  targets.write(workspace_, tally(run).cancelled == 0 && run.signal == 0, start_);
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    TestResult& result = run.tests[i];
    if (!result.awaits_update()) continue;
    std::size_t no_budget = 0;
    const bool was_cut_short = wants_another(treatments.at(i), result.attempts, no_budget);
    for (AttemptResult& attempt : result.attempts) {
      if (attempt.awaits_update) settle(attempt, targets);
    }
    decide(treatments.at(i), was_cut_short, result);
    inner_.test_finished(result);
  }
}

}  // namespace tspec
