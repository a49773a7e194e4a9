#include "driver/reports/report_formats.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "base/descriptor.hpp"
#include "base/strings.hpp"
#include "driver/reports/output_stream.hpp"

namespace tspec {
namespace {

constexpr std::size_t kStartBytes = 2048;

// Without blank space, so that a report is still known after `jq` or `xmllint` has laid it out.
std::string start_of(const std::string& path) {
  const std::string what = "cannot read " + path;
  const Descriptor file(checked(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), what));
  std::string start(kStartBytes, '\0');
  start.resize(checked(static_cast<int>(read(file.get(), start.data(), start.size())), what));
  std::erase_if(start, [](char c) { return contains(kWhitespace, {&c, 1}); });
  return start;
}

bool starts_json(std::string_view start) {
  return start.starts_with(R"({"format":)") && contains(start, R"(,"run":")") &&
         contains(start, R"(,"summary":{"tests":)");
}

bool starts_junit(std::string_view start) {
  const std::string_view root = start.substr(start.starts_with("<?xml") ? start.find('>') + 1 : 0);
  return root.starts_with(R"(<testsuitesname="tspec")") ||
         root.starts_with(R"(<testsuitesname="tspec,interrupted)");
}

bool starts_html(std::string_view start) {
  return start.starts_with("<!DOCTYPEhtml>") && contains(start, "Content-Security-Policy") &&
         contains(start, "<title>tspec:");
}

bool starts_tap(std::string_view start) { return start.starts_with("TAPversion13"); }

bool starts_lcov(std::string_view start) {
  return start == "TN:tspec" || start.starts_with("TN:tspecSF:");
}

}  // namespace

const ReportFormat kJsonFormat{"--json", "JSON", json_report, starts_json};
const ReportFormat kJunitFormat{"--junit", "JUnit", junit_report, starts_junit};
const ReportFormat kHtmlFormat{"--html", "HTML", html_report, starts_html};
const ReportFormat kTapFormat{"--tap", "TAP", tap_report, starts_tap};
const ReportFormat kLcovFormat{"--coverage", "LCOV", lcov_report, starts_lcov};

bool ReportFormat::wrote(const std::string& path) const {
  return is_replaceable(path) && recognises(start_of(path));
}

bool ReportFormat::may_replace(const std::string& path) const {
  if (!is_replaceable(path)) return true;
  const std::string start = start_of(path);
  return recognises(start) || (start.empty() && std::filesystem::file_size(path) <= kStartBytes);
}

bool is_shard_report(const std::string& path) {
  return kJsonFormat.wrote(path) && contains(start_of(path), R"(},"shard":{"index":)");
}

}  // namespace tspec
