// Converts between paths and file: URIs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tspec::lsp {

// Nothing for another scheme or host.
std::optional<std::filesystem::path> path_of(std::string_view uri);

std::string uri_of(const std::filesystem::path& path);

}  // namespace tspec::lsp
