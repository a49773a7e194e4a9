#include "tools/allocation/pipelines.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "tools/allocation/json.hpp"

namespace tspec::alloc {
namespace {

constexpr std::size_t kMostGitHubJobs = 256;

std::string gitlab_job(const CiJob& job, const JobTemplate& base) {
  if (job.name.starts_with('.'))
    throw BadData("GitLab does not run a job whose name starts with a dot");
  std::string text = fmt::format("\n{}:\n", json_text(job.name));
  if (base.name) text += fmt::format("  extends: {}\n", json_text(*base.name));
  return text + fmt::format(R"(  allow_failure: {}
  script:
    - {}
  artifacts:
    when: always
    paths:
      - {}
)",
                            job.is_shadow, json_text(job.command), json_text(job.report));
}

}  // namespace

std::string gitlab_pipeline(const std::vector<CiJob>& jobs, const CiJob& merge,
                            const JobTemplate& base) {
  // Without a workflow rule, GitLab finds the child of a merge request's pipeline empty.
  std::string text = fmt::format("{}.\nworkflow:\n  rules:\n    - when: always\n", kGitLabMark);
  if (base.file) text += fmt::format("include:\n  - local: {}\n", json_text(*base.file));
  for (const CiJob& job : jobs) text += gitlab_job(job, base);
  // By its stage, because `needs` takes at most 50 jobs.
  text += gitlab_job(merge, base) + "  stage: .post\n  when: always\n  dependencies:\n";
  for (const CiJob& job : jobs) {
    if (!job.is_shadow) text += fmt::format("    - {}\n", json_text(job.name));
  }
  return text;
}

std::string github_matrix(const std::vector<CiJob>& jobs) {
  if (jobs.size() > kMostGitHubJobs) {
    throw BadData(fmt::format("a GitHub matrix holds {} jobs at most, and this needs {}",
                              kMostGitHubJobs, jobs.size()));
  }
  const auto entries = mapped(jobs, [](const CiJob& job) {
    return fmt::format(R"({{"shard": {}, "name": {}, "shadow": {}, "command": {}, "report": {}}})",
                       json_text(job.shard), json_text(job.name), job.is_shadow,
                       json_text(job.command), json_text(job.report));
  });
  return R"({"include": [)" + join(entries, ", ") + "]}\n";
}

}  // namespace tspec::alloc
