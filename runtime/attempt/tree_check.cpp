// EXPECT_TREE: compares a folder with a golden one.
#include <fmt/core.h>

#include <filesystem>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/expected_lines.hpp"
#include "runtime/matching/diff.hpp"

namespace tspec::steps {
namespace {

namespace fs = std::filesystem;
using Kind = TreeEntry::Kind;
using Tree = std::map<std::string, Kind>;  // by relative path

constexpr std::size_t kMostEntries = 100'000;
constexpr std::size_t kMostShown = 20;
constexpr std::size_t kDiffBytes = 16'000;

Kind kind_of(const fs::file_status& status) {
  if (fs::is_symlink(status)) return Kind::Link;
  if (fs::is_directory(status)) return Kind::Folder;
  if (!fs::is_regular_file(status)) return Kind::Other;
  return (status.permissions() & fs::perms::owner_exec) == fs::perms::none ? Kind::File
                                                                           : Kind::Program;
}

const char* name_of(Kind kind) {
  constexpr std::array kNames = {"missing", "a file",   "an executable file",
                                 "a link",  "a folder", "a FIFO, socket or device"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool has_contents(Kind kind) { return kind == Kind::File || kind == Kind::Program; }

Tree list_tree(const std::string& folder) {
  Tree tree;
  if (!fs::is_directory(folder)) return tree;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    tree[entry.path().lexically_relative(folder)] = kind_of(entry.symlink_status());
    if (tree.size() > kMostEntries)
      throw EvaluationError(fmt::format("{} has more than 100,000 entries", folder));
  }
  return tree;
}

class TreeComparison {
 public:
  TreeComparison(Execution& execution, const Step& step, std::string folder, std::string golden)
      : execution_(execution),
        folder_(std::move(folder)),
        golden_(std::move(golden)),
        placeholders_(execution) {
    finding_ = {"check", step.span};
  }

  SnapshotVerdict compare() {
    const Tree actual = list_tree(folder_);
    Tree expected = list_tree(golden_);
    if (!fs::is_directory(golden_)) {
      finding_.kind = "missing-file";
      differ({".", Kind::Folder}, "there is no golden folder; create it with --update");
    }
    for (const auto& entry : actual) expected.try_emplace(entry.first, Kind::Missing);
    for (const auto& [path, wanted] : expected) {
      execution_.worker().signals.beat();
      const auto found = actual.find(path);
      compare_entry({path, found == actual.end() ? Kind::Missing : found->second}, wanted);
      const fs::path name = fs::path(path).filename();
      if (name == ".git" || name.extension() == ".tspec")
        verdict_.obstacle = fmt::format("an update neither stores nor deletes {}", in_quotes(path));
    }
    verdict_.update.kind = Update::Kind::Tree;
    verdict_.update.path = golden_;
    const std::size_t count = verdict_.update.entries.size();
    if (count == 0) return std::move(verdict_);
    finding_.message = fmt::format("the folder differs in {}", counted(count, "path"));
    verdict_.mismatch = std::move(finding_);
    return std::move(verdict_);
  }

 private:
  std::string contents(const std::string& folder, const std::string& path) const {
    return read_file(folder + "/" + path,
                     std::max(execution_.settings().output_limit, kMaxFileBytes));
  }

  void differ(TreeEntry entry, const std::string& how) {
    if (verdict_.update.entries.size() < kMostShown)
      finding_.notes.push_back({"differs", fmt::format("{}: {}", in_quotes(entry.path), how)});
    // The output may say why there is nothing.
    if (entry.content.empty() && entry.kind != Kind::Folder)
      refuse_new_fault(execution_, "", execution_.commands.finished->outcome.output,
                       verdict_.obstacle);
    if (entry.kind == Kind::Missing) refuse_loss_by_hang(execution_, verdict_.obstacle);
    if (!is_updating(execution_)) entry.content.clear();
    verdict_.update.entries.push_back(std::move(entry));
  }

  void compare_entry(TreeEntry entry, Kind wanted) {
    std::string how;
    if (has_contents(entry.kind)) {
      how = compare_contents(entry, has_contents(wanted) ? contents(golden_, entry.path) : "");
    } else if (entry.kind == Kind::Link) {
      entry.content = fs::read_symlink(folder_ + "/" + entry.path);
      const std::string target =
          wanted == Kind::Link ? fs::read_symlink(golden_ + "/" + entry.path) : "";
      if (target != entry.content)
        how = fmt::format("leads to {}, not {}", in_quotes(entry.content), in_quotes(target));
      if (!how.empty() && !placeholders_.find(entry.content).names.empty())
        verdict_.obstacle =
            fmt::format("the link {} has a path of this run", in_quotes(entry.path));
    }
    if (entry.kind != wanted) {
      how = entry.kind == Kind::Missing ? "is missing, so an update deletes it"
            : wanted == Kind::Missing
                ? "is not expected"
                : fmt::format("is {}, not {}", name_of(entry.kind), name_of(wanted));
      if (entry.kind == Kind::Other)
        verdict_.obstacle = fmt::format("{} cannot be stored", name_of(entry.kind));
    }
    if (!how.empty()) differ(std::move(entry), how);
  }

  // Gives the entry the contents that the golden file should have. Says how they differ, if they
  // do.
  std::string compare_contents(TreeEntry& entry, std::string expected) {
    entry.content = contents(folder_, entry.path);
    if (!is_utf8_text(entry.content)) return entry.content == expected ? "" : "has other bytes";
    const Scrubs& scrubs = execution_.commands.finished->scrubs;
    const std::string actual = scrubbed(execution_, scrubs, entry.content);
    if (!is_utf8_text(expected)) expected = "(binary)";
    const SourceFile file(fs::proximate(golden_ + "/" + entry.path), std::move(expected));
    const std::vector<op::ExpectedLine> lines = read_lines(file);
    const std::vector<matching::OutputLine> found = matching::split_output(actual);
    const LineComparison comparison(execution_, lines, found, scrubs,
                                    {.dialect = Dialect::GoldenFile, .unscrubbed = entry.content});
    entry.content = file.text();
    if (comparison.matches()) return "";

    entry.content = join(comparison.revise(placeholders_), "",
                         [](const RevisedLine& line) { return line.text + "\n"; });
    if (!found.empty() && found.back().lacks_newline) entry.content.pop_back();
    if (!comparison.obstacle().empty()) verdict_.obstacle = comparison.obstacle();
    refuse_new_fault(execution_, outline_of(lines), actual, verdict_.obstacle);
    if (finding_.diff.size() < kDiffBytes) {
      finding_.diff += fmt::format("@@ {} @@\n", visible_line(entry.path)) +
                       matching::unified_diff({file.text()}, {entry.content});
    }
    const Finding first = comparison.explain({});
    return first.location ? fmt::format("at line {}, {}", first.location.line, first.message)
                          : first.message;
  }

  // What an earlier step has written is output, and so has no patterns.
  std::vector<op::ExpectedLine> read_lines(const SourceFile& file) const {
    return mapped(matching::split_output(file.text()), [&](const matching::OutputLine& line) {
      const auto begin = static_cast<std::uint32_t>(line.text.data() - file.text().data());
      const Span span{&file, begin, begin + static_cast<std::uint32_t>(line.text.size())};
      auto [form, text, is_escaped] = is_literal_
                                          ? matching::MarkedLine{.text = line.text}
                                          : matching::read_markers(line.text, Dialect::GoldenFile);
      form.lacks_newline |= line.lacks_newline;
      try {
        std::string pattern =
            is_escaped ? matching::unescape_line(text, Dialect::GoldenFile) : std::string(text);
        if (form.kind == LineForm::Kind::Regex || form.kind == LineForm::Kind::GapWithout)
          Regex{pattern};
        return op::ExpectedLine{.form = form, .text = {{{std::move(pattern)}}}, .span = span};
      } catch (const RegexSyntaxError& error) {
        throw EvaluationError(fmt::format("{}: bad regex: {}", span.location(), error.what()));
      }
    });
  }

  Execution& execution_;
  std::string folder_;
  std::string golden_;
  bool is_literal_ = is_temporary(execution_, golden_);
  PlaceholderFinder placeholders_;
  Finding finding_;
  SnapshotVerdict verdict_;
};

}  // namespace

std::vector<std::string> golden_paths(const std::string& golden) {
  std::vector<std::string> paths = {golden};
  for (const auto& entry : list_tree(golden)) paths.push_back(golden + "/" + entry.first);
  return paths;
}

bool expect_tree(Execution& execution, const ExpectTreeStep& step) {
  execution.await_lingering_processes();
  const std::string written = execution.text(step.folder);
  if (written.empty() || execution.text(step.golden).empty())
    throw EvaluationError("a path is empty");
  const std::string folder = fs::weakly_canonical(
      path_from(execution.commands.finished->folder, execution.expand_home(written)));
  const std::string named = expected_path(execution, step.golden);
  const std::string golden = fs::weakly_canonical(named);
  if (lies_in(golden, folder) || lies_in(folder, golden))
    throw EvaluationError("one of these folders holds the other, so they prove nothing");
  for (const std::string& path : golden_paths(named)) {
    const bool is_link = path != named && fs::is_symlink(path);
    execution.record_dependency(is_link                  ? Input::Kind::Entry
                                : fs::is_directory(path) ? Input::Kind::Folder
                                                         : Input::Kind::File,
                                path);
    if (!is_link && !refuse_self_comparison(execution, step, path)) return false;
  }
  if (!fs::is_directory(folder))
    return execution.fail(Status::Fail, {"check", step.span, "there is no folder " + folder});
  SnapshotVerdict verdict = TreeComparison(execution, step, folder, golden).compare();
  const std::string& root = execution.worker().world.root;
  if (is_temporary(execution, golden)) {
    verdict.obstacle = "the golden folder is a temporary one, so it is no snapshot";
  } else if (verdict.mismatch && is_own_input(execution, golden)) {
    verdict.obstacle = "the golden folder is the test's own input";
  } else if (!lies_in(golden, root) || lies_in(execution.test().procedure->folder, golden) ||
             lies_in(root, golden)) {
    verdict.obstacle =
        "an update deletes files, so the golden folder must lie in the root and not hold the suite";
  }
  return judge_snapshot(execution, step, std::move(verdict));
}

}  // namespace tspec::steps
