#include "driver/reports/report_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/files.hpp"
#include "base/variables.hpp"
#include "driver/project.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

void require_replaceable(const std::string& path, const ReportFormat& format) {
  if (format.may_replace(path)) return;
  throw UserError(
      fmt::format("{} would replace {}, which is not one of tspec's {} reports; name another file, "
                  "or remove this one",
                  format.option, fs::proximate(path).native(), format.name));
}

std::string checked_path(const std::string& written, const ReportFormat& format) {
  if (written == "-" || written == "/dev/stdout") return "-";
  // `tspec run --json basic.tspec` is an easy mistake, and must not cost the suite.
  if (written.empty() || written.starts_with("--") || written.ends_with('/') ||
      fs::is_directory(written) || looks_like_suite(written)) {
    throw UserError(
        fmt::format("{} takes the file to write, and `{}` cannot be that; write - for stdout",
                    format.option, written));
  }
  fs::path existing = fs::absolute(written).lexically_normal();
  std::string path = existing;
  if (fs::is_regular_file(existing) && !names_descriptor(path)) existing = existing.parent_path();
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (access((existing == path ? existing : existing / "").c_str(), W_OK) != 0) {
    throw UserError(fmt::format("cannot write {}: {}", written, std::strerror(errno)));
  }
  require_replaceable(path, format);
  return path;
}

std::string from_ci_checkout(const fs::path& path) {
  const std::string checkout = own_variable("GITHUB_WORKSPACE");
  return fs::proximate(path, checkout.empty() ? "." : checkout);
}

}  // namespace

void replace_or_remove(const std::string& path, std::string_view text) try {
  write_output_file(path, text);
} catch (const std::system_error&) {
  std::error_code unremovable;
  if (is_replaceable(path)) fs::remove(fs::canonical(path, unremovable), unremovable);
  throw;
}

void empty_earlier_report(const ReportFormat& format, const std::string& path) {
  if (!format.wrote(path)) return;
  const std::string empty = format.render({}, {});
  if (fs::file_size(path) != empty.size() || read_file(path, empty.size()) != empty)
    replace_or_remove(path, empty);
}

ReportFiles::ReportFiles(const ReportPaths& paths) {
  if (paths.json) reports_.push_back({checked_path(*paths.json, kJsonFormat), &kJsonFormat});
  if (paths.junit) reports_.push_back({checked_path(*paths.junit, kJunitFormat), &kJunitFormat});
  if (paths.html) reports_.push_back({checked_path(*paths.html, kHtmlFormat), &kHtmlFormat});
  if (paths.coverage)
    reports_.push_back({checked_path(*paths.coverage, kLcovFormat), &kLcovFormat});
  if (paths.tap) reports_.push_back({"-", &kTapFormat});
  // Files come before pipes, whose readers may stall.
  std::ranges::partition(reports_, [](const Report& report) {
    std::error_code absent;
    return report.path != "-" && !fs::is_other(report.path, absent);
  });
  for (const Report& report : reports_) {
    if (std::ranges::count(reports_, report.path, &Report::path) > 1 &&
        report.path != "/dev/null") {
      throw UserError(fmt::format("two reports cannot both go to {}",
                                  report.path == "-" ? "stdout" : report.path));
    }
  }
}

bool ReportFiles::takes_stdout() const {
  return std::ranges::count(reports_, "-", &Report::path) > 0;
}

void ReportFiles::keep_existing_files_only() {
  std::erase_if(reports_, [](const Report& report) {
    return report.path == "-" || !fs::is_regular_file(report.path);
  });
}

void ReportFiles::empty_earlier_reports() const {
  for (const Report& report : reports_) {
    try {
      empty_earlier_report(*report.format, report.path);
    } catch (const std::system_error&) {
      continue;  // if the trouble lasts, `write` will tell of it
    }
  }
}

bool ReportFiles::write(const RunResult& run, const ReportOptions& options,
                        OutputStream& standard_output, Notices& notices) const {
  bool are_written = true;
  for (const Report& report : reports_) {
    const std::string text = report.format->render(run, options);
    try {
      // A test may have made a file of this name.
      require_replaceable(report.path, *report.format);
      report.path == "-" ? standard_output.write(text) : replace_or_remove(report.path, text);
    } catch (const std::runtime_error& error) {
      notices.error(error.what());
      are_written = false;
    }
  }
  return are_written;
}

std::optional<std::string> folder_in_ci_checkout() {
  if (own_variable("GITHUB_ACTIONS") != "true") return std::nullopt;
  return from_ci_checkout(".");
}

std::string ci_annotations(const RunResult& run) {
  if (!folder_in_ci_checkout()) return "";
  return github_annotations(run, [&](const fs::path& file) {
    return run.folder && file.is_relative() ? (*run.folder / file).lexically_normal().string()
                                            : from_ci_checkout(file);
  });
}

}  // namespace tspec
