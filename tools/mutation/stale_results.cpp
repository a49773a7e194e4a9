// Decides which stored results an edit cannot have changed. When in doubt, they are dropped.
#include "tools/mutation/results.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "tools/mutation/inputs.hpp"
#include "tools/mutation/machine.hpp"

namespace tspec::mutation {
namespace {

// A comment of any shape may have held the check that made a kill.
bool has_only_gained_comments(const CodeDigest& before, const CodeDigest& now) {
  if (now.code != before.code) return false;
  auto next = now.comments.begin();
  return std::ranges::all_of(before.comments, [&](const std::string& comment) {
    next = std::find(next, now.comments.end(), comment);
    if (next == now.comments.end()) return false;
    ++next;
    return true;
  });
}

// Format 1 stored a verdict under its mutant's id.
void rename_by_keys(const Source& source, FileResults& record) {
  std::map<std::string, Verdict> by_id = std::exchange(record.verdicts, {});
  for (const Mutant& mutant : source.mutants) {
    if (auto entry = by_id.extract(mutant.id)) record.verdicts[mutant.key] = entry.mapped();
  }
  for (const auto& entry : by_id) record.retired.push_back(entry.second);
}

// Also brings the fingerprints up to date, but for sources that have only gained comments.
std::set<std::string> take_changed_inputs(const Setup& setup, FileResults& record,
                                          Fingerprints& now, NewComments& new_comments) {
  std::set<std::string> changed;
  for (auto& [path, fingerprint] : record.inputs) {
    if (fingerprint == now.of(path)) continue;
    const auto before = record.code.find(path);
    if (before == record.code.end() ||
        std::ranges::count(setup.sources, path, &Source::path) == 0 ||
        !has_only_gained_comments(before->second, setup.code.at(path))) {
      changed.insert(path);
      record.code.erase(path);
    } else if (const auto& comments = setup.code.at(path).comments;
               comments != before->second.comments) {
      std::set<std::string> gained(comments.begin(), comments.end());
      for (const std::string& old : before->second.comments) gained.erase(old);
      new_comments[path].merge(gained);
      continue;
    }
    fingerprint = now.of(path);
  }
  return changed;
}

bool overlap(const std::set<std::string>& some, const std::set<std::string>& others) {
  return std::ranges::any_of(some, [&](const std::string& path) { return others.contains(path); });
}

void keep_unaffected_kills(const Source& source, const std::set<std::string>& changed,
                           FileResults& record) {
  const auto is_unaffected = [&](const std::string& test) {
    const auto digest = source.test_digests.find(test);
    return digest != source.test_digests.end() && digest->second == record.tests[test] &&
           !overlap(changed, record.killer_inputs[test]);
  };
  record.keep_only_kills_by(is_unaffected);
  record.unreliable.clear();
  record.tests = source.test_digests;
}

bool is_named(const std::filesystem::path& path, const Setup& setup, const FileResults& record) {
  const auto names_it = [&](std::string_view text) {
    return contains(text, path.filename().native()) ||
           (path.has_extension() && contains(text, "*" + path.extension().native()));
  };
  const auto in_input = [&](const auto& input) {
    return !is_under(input.first, ".git") &&
           names_it(read_or_empty(path_from(setup.root, input.first), kMaxFileBytes));
  };
  const auto in_suite = [&](const auto& suite) { return names_it(suite.first->text()); };
  return std::ranges::any_of(setup.named_files, in_suite) ||
         std::ranges::any_of(record.inputs, in_input);
}

bool may_be_noticed(const std::filesystem::path& path, Layout::Change change, const Setup& setup,
                    const FileResults& record) {
  // No tool looks for a log or a page by itself.
  constexpr std::array kTexts = {".log", ".out", ".txt", ".md", ".tap", ".patch", ".diff"};
  const bool is_text = path == "README" || std::ranges::count(kTexts, path.extension()) > 0;
  if (is_text && !path.has_parent_path()) return is_named(path, setup, record);
  if (change != Layout::Change::Size) return true;
  // A change to an input is judged by its contents.
  if (record.inputs.contains(path) || setup.code.contains(path)) return false;
  const std::string folder = path.has_parent_path() ? path.parent_path() / "" : "./";
  return record.inputs.contains(folder) || is_named(path, setup, record);
}

// Suites and their expected files count only for their own tests.
void drop_by_layout(const Setup& setup, Results& results, Dropped& dropped) {
  auto changed = results.layout.update(setup);
  if (results.format == kFirstResultsFormat) return;
  std::erase_if(changed, [&](const auto& entry) { return setup.defines_tests(entry.first); });
  std::erase_if(results.files, [&](const auto& entry) {
    const auto source = std::ranges::find(setup.sources, entry.first, &Source::path);
    const auto cause = std::ranges::find_if(changed, [&](const auto& change) {
      return (source == setup.sources.end() || setup.depends_on(*source, change.first)) &&
             may_be_noticed(change.first, change.second, setup, entry.second);
    });
    if (cause == changed.end()) return false;
    if (!entry.second.verdicts.empty()) dropped.by_layout[entry.first] = cause->first;
    return true;
  });
}

void drop_by_machine(const Setup& setup, Results& results, Dropped& dropped) {
  const auto changed = std::ranges::find_if(results.machine, [&](const auto& entry) {
    return state_of_machine_part(entry.first, setup.root) != entry.second;
  });
  if (changed == results.machine.end()) return;
  dropped.by_machine = changed->first;
  results.files.clear();
  results.machine.clear();
}

}  // namespace

void FileResults::keep_only_kills_by(const std::function<bool(const std::string&)>& is_unchanged) {
  std::erase_if(verdicts, [&](const auto& entry) {
    return entry.second.test.empty() || !is_unchanged(entry.second.test);
  });
  is_unused = false;
}

Dropped Results::drop_stale(const Setup& setup) {
  Fingerprints now(setup.root, setup.root);
  Dropped dropped;
  drop_by_machine(setup, *this, dropped);
  drop_by_layout(setup, *this, dropped);
  for (const Source& source : setup.sources) {
    const auto file = files.find(source.path());
    if (file == files.end()) continue;
    FileResults& record = file->second;
    const std::size_t known = record.verdicts.size();
    NewComments gained;
    const std::set<std::string> changed = take_changed_inputs(setup, record, now, gained);
    const bool is_first_format = format == kFirstResultsFormat;
    // A mutant may run any code in its own file, so any change to that counts.
    if (record.key != source.key || overlap(changed, record.build_inputs) ||
        (is_first_format && !changed.empty())) {
      if (known > 0) dropped.wholly.push_back(source.path());
      files.erase(file);
      continue;
    }
    for (auto& [path, comments] : gained) new_comments[path].merge(comments);
    if (is_first_format) {
      rename_by_keys(source, record);
    } else if (record.tests != source.test_digests || !changed.empty()) {
      keep_unaffected_kills(source, changed, record);
      if (record.verdicts.size() < known)
        (record.verdicts.empty() ? dropped.wholly : dropped.partly).push_back(source.path());
    }
  }
  return dropped;
}

void Results::settle_comments(const Setup& setup, const std::string& copy, bool are_read) {
  Fingerprints now(copy, setup.root);
  for (const Source& source : setup.sources) {
    FileResults& record = files[source.path()];
    std::set<std::string> changed;
    for (const auto& entry : new_comments) {
      const std::string& path = entry.first;
      if (!record.inputs.contains(path)) continue;
      record.inputs[path] = now.of(path);
      record.code[path] = setup.code.at(path);
      if (are_read) changed.insert(path);
    }
    if (overlap(changed, record.build_inputs)) {
      record = {};
    } else if (!changed.empty()) {
      keep_unaffected_kills(source, changed, record);
    }
  }
  new_comments.clear();
}

}  // namespace tspec::mutation
