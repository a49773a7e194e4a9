// Mount and pid namespaces.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace tspec {

// Mounts `copy` over `root`, for this process and its children only. Throws std::system_error.
void mount_over(const std::string& root, const std::string& copy);
// Whether mount_over() is permitted. Many containers forbid it.
bool can_mount_over(const std::string& root, const std::string& copy);
// Call after mount_over(). Makes all else read-only for this process, if the kernel can do that.
void make_read_only_except(const std::vector<std::string>& writable);

// Like fork(): returns 0 in the first process of the namespace. The caller gets a child that ends
// when the namespace has. Without root it adds a user namespace in which the user keeps their ids.
// If that cannot be done, `failed` is called in a child, which then ends.
pid_t fork_into_pid_namespace(const std::function<void(const std::string& why)>& failed);

}  // namespace tspec
