#include "base/state_folder.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/files.hpp"

namespace tspec {

void make_state_folder(const std::string& folder) {
  const std::string ignore = folder + "/.gitignore";
  if (!std::filesystem::exists(ignore)) replace_file(ignore, "*\n");
}

std::optional<std::string> user_cache_folder() {
  const char* named = std::getenv("XDG_CACHE_HOME");
  if (named && *named == '/') return std::string(named) + "/tspec";
  const char* home = std::getenv("HOME");
  if (home && *home == '/') return std::string(home) + "/.cache/tspec";
  const passwd* user = getpwuid(geteuid());
  if (!user) return std::nullopt;
  return std::string(user->pw_dir) + "/.cache/tspec";
}

bool refuses_writing(const std::string& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 &&
         ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
          access(folder.c_str(), W_OK) != 0);
}

}  // namespace tspec
