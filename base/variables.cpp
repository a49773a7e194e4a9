#include "base/variables.hpp"

#include <unistd.h>

#include <utility>

namespace tspec {
namespace {

char** replaced_environment = nullptr;

bool is_named(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

}  // namespace

std::vector<std::string> inherited_environment() {
  std::vector<std::string> entries;
  for (char** entry = replaced_environment ? replaced_environment : environ; *entry; ++entry)
    entries.emplace_back(*entry);
  return entries;
}

std::string own_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void switch_environment(char** entries) { replaced_environment = std::exchange(environ, entries); }

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value) {
  std::erase_if(environment, [&](const std::string& entry) { return is_named(entry, name); });
  environment.push_back(std::string(name).append("=").append(value));
}

std::optional<std::string> find_variable(const std::vector<std::string>& environment,
                                         std::string_view name) {
  for (const std::string& entry : environment) {
    if (is_named(entry, name)) return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

}  // namespace tspec
