// The language server.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/load/disk.hpp"

namespace tspec::lsp {

// What the server needs from the program around it.
struct Host {
  using Path = std::filesystem::path;

  const Disk& disk;
  // The nearest project file, from a folder up.
  std::function<std::optional<Path>(const Path& folder)> project_file;
  // The suites under a project's root, given its DISCOVER patterns.
  std::function<std::vector<Path>(const Path& root, const std::vector<std::string>&)> suites;
  // Sends bytes to the editor. Returns false once it has stopped reading.
  std::function<bool(std::string_view bytes)> write;
  std::string_view version;
};

// Serves LSP messages from `input` until `exit` or end of file. Returns the exit code.
int serve(int input, const Host& host);

}  // namespace tspec::lsp
