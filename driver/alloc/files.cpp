#include "driver/alloc/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/source.hpp"
#include "base/time.hpp"
#include "driver/input.hpp"
#include "driver/reports/output_stream.hpp"
#include "tools/allocation/ingest.hpp"
#include "tools/allocation/runs.hpp"

namespace tspec {

namespace fs = std::filesystem;

std::string read_input(const std::string& path) {
  if (path.empty()) throw UserError("a path is empty; is a variable unset?");
  std::string text =
      path == "-" || names_descriptor(path) ? read_stream(path) : read_file(path, kLargestInput);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::vector<std::string> with_folders_opened(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    std::ranges::move(path != "-" && fs::is_directory(path, unreadable)
                          ? find_reports({path}, {".json", ".xml", ".jsonl"})
                          : std::vector{path},
                      std::back_inserter(files));
  }
  return files;
}

alloc::Observations load_observations(const ObservationFiles& files, Notices& notices) {
  alloc::Labels labels{.run = files.run, .job = files.job, .unit_from = files.unit_from};
  if (files.at) labels.at = parse_time(*files.at);
  if (files.at && !labels.at)
    throw UserError("--at takes a time such as 2026-01-31T12:00:00Z, not `" + *files.at + "`");
  alloc::Ingester ingester(labels);
  bool has_left_out = false;
  for (const std::string& path : with_folders_opened(files.paths)) {
    read_data(path, [&](const std::string& text) {
      struct stat status{};
      const bool is_file = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
      const auto [has_observations, left_out] =
          ingester.add(text, fs::absolute(path).lexically_normal().parent_path(),
                       is_file ? status.st_mtime : std::time(nullptr));
      if (!left_out.empty()) {
        has_left_out = true;
        notices.warn(fmt::format("{}: left out {}: {}{}", path, counted(left_out.size(), "record"),
                                 left_out[0], left_out.size() > 1 ? ", and more" : ""));
      } else if (!has_observations) {
        notices.warn(path + " holds no timed test, test session or finished job");
      }
    });
  }
  alloc::Observations observations = ingester.finish();
  if (has_left_out && observations.empty()) throw UserError("no record could be used");
  return observations;
}

alloc::Observations load_joinable(const ObservationFiles& files, Notices& notices) {
  alloc::Observations observations = load_observations(files, notices);
  if (alloc::has_only_stray_events(observations)) {
    notices.warn(
        "no job event has the pipeline and job of any test; ingest reports with the "
        "pipeline's id as --run, and with --job unless the jobs are named like `tspec 2/4`");
  }
  return observations;
}

OutputFile::OutputFile(const OutputPath& path, std::string_view mark)
    : path_(path == "/dev/stdout" ? "-" : path.value_or("-")) {
  if (path_ == "-" || names_descriptor(path_)) return;
  if (path_.empty() || path_.starts_with("--") || path_.ends_with('/') ||
      path_.ends_with(".tspec") || fs::is_directory(path_)) {
    throw UserError(fmt::format("-o takes the file to write, and `{}` cannot be that", path_));
  }
  if (!fs::is_regular_file(path_)) return;
  const std::string earlier = read_input(path_);
  exists_ = !trim(earlier).empty();
  const bool is_own =
      earlier.starts_with(mark) || (trim(earlier).starts_with('{') && contains(earlier, mark));
  if (exists_ && !is_own) {
    throw UserError(fmt::format(
        "-o would replace {}, which this command did not write; remove it, or name another file",
        path_));
  }
}

Product OutputFile::write(std::string text, std::string summary) const {
  if (path_ == "-") return {std::move(text), std::move(summary)};
  write_output_file(path_, text);
  return {.summary = std::move(summary)};
}

std::string mark_of(std::string_view kind) { return alloc::json_text(kind); }

}  // namespace tspec
