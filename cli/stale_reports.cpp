// Empties old reports, so that they are not mistaken for those of a run that failed to start.
#include "cli/presentation.hpp"

#include <algorithm>
#include <filesystem>
#include <span>
#include <system_error>

#include "base/files.hpp"
#include "cli/subcommand.hpp"
#include "driver/reports/output_stream.hpp"
#include "driver/reports/report_files.hpp"
#include "tools/mutation/report.hpp"

namespace tspec {
namespace {

using Words = std::span<const std::string>;

std::vector<std::string> values_of(std::string_view option, Words words) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) values.push_back(words[i + 1]);
    if (words[i].starts_with(std::string(option) + "="))
      values.push_back(words[i].substr(option.size() + 1));
  }
  return values;
}

void empty_mutation_report(const std::string& path) {
  if (is_replaceable(path) && mutation::is_json_report(read_file(path, 16 * kMaxFileBytes)))
    replace_or_remove(path, mutation::json_report({}, {}));
}

// Whether the words name it once more, by itself, by a pattern or by a folder.
bool may_be_input(Words words, const std::string& path) {
  namespace fs = std::filesystem;
  const std::string whole = fs::weakly_canonical(path);
  return std::ranges::count_if(words.subspan(1), [&](const std::string& word) {
           const std::string named = fs::weakly_canonical(word.empty() ? "." : word);
           return whole == named || whole.starts_with(named + "/") || matches_glob(word, path);
         }) > std::ranges::count(words, kJsonFormat.option);
}

void empty_report(Words words, const ReportFormat& format, const std::string& path) {
  const std::string& command = words[0];
  // Other commands write no report, so one among their words is meant to be read.
  const bool writes_reports =
      command == "run" || command == "fuzz" || command == "merge" || command == "mutate";
  if (!writes_reports &&
      std::ranges::count(whole_usage().commands, command, &manual::Usage::name) > 0)
    return;
  if (command == "mutate") return empty_mutation_report(path);
  // `tspec merge --json shard-*.json` is an easy mistake, which merge refuses.
  const bool is_for_merge_to_judge =
      command == "merge" &&
      (is_shard_report(path) || (&format == &kJsonFormat && may_be_input(words, path)));
  if (!is_for_merge_to_judge) empty_earlier_report(format, path);
}

}  // namespace

void empty_stale_reports(const std::vector<std::string>& words) {
  const Words own(words.begin(), std::ranges::find(words, "--"));
  // Slurm's tasks start with reports that their submission has prepared.
  if (!values_of("--task", own).empty()) return;
  for (const ReportFormat* format : {&kJsonFormat, &kJunitFormat, &kHtmlFormat, &kLcovFormat}) {
    for (const std::string& path : values_of(format->option, own)) {
      try {
        empty_report(own, *format, path);
      } catch (const std::system_error&) {
        continue;  // if the command gets as far as writing it, it will tell of the trouble
      }
    }
  }
}

}  // namespace tspec
