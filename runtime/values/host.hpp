// Information about the host: architecture, kernel, today's date and the latest git commit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tspec {

std::string host_arch();
// `names` are the words of an ARCH.
bool allows_host_arch(const std::vector<std::string>& names);
std::string host_kernel();
std::int64_t days_since_1970();
// Empty outside a repository.
std::string latest_commit_message(const std::string& root);

}  // namespace tspec
