#include "cli/reports/stale_reports.hpp"

#include <algorithm>
#include <span>
#include <system_error>

#include "cli/reports/output_file.hpp"
#include "cli/reports/report_files.hpp"
#include "runtime/mutation/report.hpp"
#include "runtime/support/files.hpp"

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

void empty_report(std::string_view command, const ReportFormat& format, const std::string& path) {
  // Other commands write no report, so one among their words is meant to be read.
  const bool writes_reports =
      command == "run" || command == "fuzz" || command == "merge" || command == "mutate";
  if (!writes_reports && is_command(command)) return;
  if (command == "mutate") return empty_mutation_report(path);
  // `tspec merge --json shard-*.json` is an easy slip, which merge refuses.
  if (command != "merge" || !is_shard_report(path)) empty_earlier_report(format, path);
}

}  // namespace

void empty_stale_reports(const std::vector<std::string>& words) {
  const Words own(words.begin(), std::ranges::find(words, "--"));
  // Slurm's tasks start with reports that their submission has prepared.
  if (!values_of("--task", own).empty()) return;
  for (const ReportFormat* format : {&kJsonFormat, &kJunitFormat, &kHtmlFormat}) {
    for (const std::string& path : values_of(format->option, own)) {
      try {
        empty_report(own[0], *format, path);
      } catch (const std::system_error&) {
        continue;  // if the command gets as far as writing it, it will tell of the trouble
      }
    }
  }
}

}  // namespace tspec
