#include "tools/caching/outside_state.hpp"

#include <cstdlib>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/values/host.hpp"
#include "tools/caching/inputs.hpp"

namespace tspec {
namespace {

constexpr std::string_view kSeparator("\0", 1);

std::string ask(const std::string& root, std::string_view kind, const std::string& subject) {
  if (kind == "file") return digest_of_file(path_from(root, subject));
  if (kind == "glob") return join(find_glob(root, subject), kSeparator);
  if (kind == "folder") {
    const std::string folder = path_from(root, subject);
    return join(find_glob(folder, "*"), kSeparator) + "/" +
           join(find_glob(folder, ".*"), kSeparator);
  }
  if (kind == "link") {
    std::error_code no_link;
    return std::filesystem::read_symlink(path_from(root, subject), no_link);
  }
  if (kind == "today") return std::to_string(days_since_1970());
  if (kind == "commit") return latest_commit_message(root);
  if (kind == "kernel") return host_kernel();
  if (kind == "env") {
    const char* value = std::getenv(subject.c_str());
    return value ? std::string("=") + value : "";
  }
  if (kind != "writes") return "";
  const auto patterns = split(subject, kSeparator);
  return stamp_of(root, find_inputs(root, {patterns.begin(), patterns.end()}));
}

}  // namespace

std::string question_about(const std::string& root, std::string_view kind,
                           std::string_view subject) {
  if (subject.starts_with(root + "/")) subject.remove_prefix(root.size() + 1);
  return std::string(kind).append(" ").append(subject);
}

std::string question_about_writes(const std::vector<std::string>& patterns) {
  return "writes " + join(patterns, kSeparator);
}

bool is_about_writes(std::string_view question) { return question.starts_with("writes "); }

std::string answer_to(const std::string& root, std::string_view question) {
  const std::size_t blank = question.find(' ');
  try {
    return ask(root, question.substr(0, blank), std::string(question.substr(blank + 1)));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace tspec
