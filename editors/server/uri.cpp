// Converts between paths and file: URIs.
#include "editors/server/positions.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/encoding.hpp"
#include "base/strings.hpp"

namespace tspec::lsp {

std::optional<std::filesystem::path> path_of(std::string_view uri) {
  if (!uri.starts_with("file:/")) return std::nullopt;
  for (const std::string_view prefix : {"file:", "//localhost", "//"}) {
    if (uri.starts_with(prefix)) uri.remove_prefix(prefix.size());
  }
  if (!uri.starts_with('/')) return std::nullopt;
  const std::string path = percent_decoded(uri);
  if (path.find('\0') != std::string::npos) return std::nullopt;
  return std::filesystem::path(path).lexically_normal();
}

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char c : path.native()) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = std::isalnum(byte) || contains("/-._~", {&c, 1});
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace tspec::lsp
