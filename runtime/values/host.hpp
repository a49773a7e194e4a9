// Information about the host: architecture, kernel, today's date and the latest git commit.
#pragma once

#include <cstdint>
#include <string>

namespace tspec {

std::string host_arch();
std::string host_kernel();
std::int64_t days_since_1970();
// Empty outside a repository.
std::string latest_commit_message(const std::string& root);

}  // namespace tspec
