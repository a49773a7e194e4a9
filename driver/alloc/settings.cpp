#include "driver/alloc/settings.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "driver/alloc/files.hpp"
#include "driver/project.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {

Allocation settings_of(const Workspace& workspace) {
  Allocation settings = *workspace.program().allocation;
  if (settings.model) settings.model = path_from(workspace.world().root, *settings.model);
  return settings;
}

Allocation project_settings(Notices& notices) {
  const InputOptions none;
  CheckRequest request = request_in_working_folder(none);
  const auto root = find_project(request.working_folder);
  if (!root) return {};
  request.root = *root;
  request.project_file = *root / kProjectFile;
  // Without their suites, entries of a POLICY look unknown; that is only a warning.
  return settings_of(Workspace(none, notices, Workspace::Warnings::Hide, request, real_disk()));
}

Allocation overridden(Allocation settings, const SizeOptions& size) {
  if (size.model) settings.model = size.model;
  if (size.target) settings.target = read_time(*size.target, "--target");
  if (settings.target == std::chrono::nanoseconds(0))
    throw UserError("--target must be more than 0");
  return settings;
}

std::chrono::nanoseconds read_time(const std::string& written, std::string_view option) {
  const auto time = parse_duration(written);
  if (!time)
    throw UserError(fmt::format("{} takes a time such as 90s or 14d, not `{}`", option, written));
  return *time;
}

alloc::Model load_model(const Allocation& settings) {
  if (!settings.model) return {};
  try {
    return read_data(*settings.model, alloc::read_model);
  } catch (const std::exception& error) {
    throw UserError(std::string(error.what()) + "; `tspec alloc model` writes a model");
  }
}

alloc::Size size_for(const Allocation& settings, std::optional<std::size_t> count) {
  if (count) return {.shards = count};
  if (!settings.target)
    throw UserError("say how many shards with --shards, or give the ALLOCATION block a TARGET");
  if (!settings.model) throw UserError("a target time needs a MODEL, to know how long tests take");
  return {.target = std::chrono::ceil<std::chrono::microseconds>(*settings.target).count()};
}

}  // namespace tspec
