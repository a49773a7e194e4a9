#include "editors/server/documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <ranges>

#include "base/files.hpp"
#include "base/ranges.hpp"
#include "editors/server/locator.hpp"
#include "editors/server/positions.hpp"

namespace tspec::lsp {
namespace {

namespace fs = std::filesystem;

fs::path current_folder() {
  std::error_code removed;
  const fs::path folder = fs::current_path(removed);
  return removed ? "/" : folder;
}

std::vector<fs::path> suites_beside(const fs::path& suite) {
  const fs::path folder = suite.parent_path();
  return mapped(find_glob(folder, "*.tspec"), [&](const auto& name) { return folder / name; });
}

}  // namespace

fs::path Overlay::identity(const fs::path& path) const {
  return *asked_for_.insert(real_.identity(path)).first;
}

std::string Overlay::read(const fs::path& path) const {
  const auto covered = texts_.find(identity(path));
  if (covered == texts_.end()) return real_.read(path);
  if (covered->second.size() > kMaxFileBytes)
    throw std::system_error(std::make_error_code(std::errc::file_too_large));
  return std::string(covered->second);
}

bool Overlay::has_file(const fs::path& path) const { return real_.has_file(path); }

Document Documents::make(const std::string& uri) {
  const std::optional<fs::path> written = path_of(uri);
  Document document{.uri = uri, .is_file = written.has_value()};
  if (written) {
    // As on the command line, a link to a suite keeps its own name and folder.
    document.path = host_.disk.identity(written->parent_path()) / written->filename();
  } else {
    document.path = (folders.empty() ? current_folder() : host_.disk.identity(*folders.begin())) /
                    fmt::format(".unnamed-{}", ++unnamed_count_);
  }
  document.identity = host_.disk.identity(document.path);
  return document;
}

void Documents::set_text(const std::string& uri, std::string text, std::int64_t version) {
  if (!open_.contains(uri)) {
    open_.emplace(uri, make(uri));
    suites_.clear();
  }
  Document& document = open_.at(uri);
  document.text = std::move(text);
  document.version = version;
  changed(document);
}

void Documents::close(const std::string& uri) {
  if (Document* document = find(uri)) changed(*document);
  open_.erase(uri);
}

void Documents::changed(Document& document) {
  document.analysis.reset();
  for (auto& [uri, other] : open_) {
    if (other.inputs.contains(document.identity)) other.analysis.reset();
  }
}

void Documents::disk_changed() {
  suites_.clear();
  for (auto& [uri, document] : open_) document.analysis.reset();
}

Document* Documents::find(const std::string& uri) {
  const auto found = open_.find(uri);
  return found == open_.end() ? nullptr : &found->second;
}

const Document* Documents::find_file(const fs::path& path) const {
  const fs::path identity = host_.disk.identity(path);
  for (const auto& [uri, document] : open_) {
    if (document.identity == identity) return &document;
  }
  return nullptr;
}

std::vector<Document*> Documents::out_of_date() {
  std::vector<Document*> found;
  for (auto& [uri, document] : open_) {
    if (!document.analysis) found.push_back(&document);
  }
  return found;
}

const Analysis& Documents::analyse(Document& document) {
  if (document.analysis) return *document.analysis;
  // Should the check throw, it is not tried again before the next change.
  document.analysis = std::make_unique<Analysis>();
  Overlay disk = overlay();
  disk.cover(document, document.text);
  *document.analysis = analyse_suite(request_for(document), disk);
  document.inputs = disk.asked_for();
  // Read as a user's file, a standard module would clash with itself.
  if (is_standard_copy(document.path)) document.analysis->problems.clear();
  return *document.analysis;
}

Overlay Documents::overlay() const {
  Overlay disk(host_.disk);
  for (const auto& [uri, document] : open_) disk.cover(document, document.text);
  return disk;
}

fs::path Documents::working_folder(const Document& document) const {
  // Backwards, the nearest of nested folders comes first.
  for (const fs::path& written : std::views::reverse(folders)) {
    fs::path folder = host_.disk.identity(written);
    if (lies_in(document.path, folder)) return folder;
  }
  const fs::path current = current_folder();
  return current != "/" && lies_in(document.path, current) ? current : document.path.parent_path();
}

std::vector<fs::path> Documents::suites_of(const fs::path& project_file) {
  const auto [entry, is_new] = suites_.try_emplace(project_file);
  if (!is_new) return entry->second;
  try {
    entry->second =
        host_.suites(project_file.parent_path(), discovery_patterns(project_file, overlay()));
  } catch (const fs::filesystem_error&) {
    // A folder that cannot be listed stops a run, but need not stop the editing.
    return {};
  }
  std::erase_if(entry->second, [&](const fs::path& suite) {
    return host_.project_file(suite.parent_path()) != project_file;
  });
  return entry->second;
}

CheckRequest Documents::request_for(const Document& document) {
  const fs::path folder = working_folder(document);
  CheckRequest request{.root = folder,
                       .working_folder = folder,
                       .suites = {document.path},
                       .now = std::time(nullptr)};
  // A project file that was never saved cannot be found on the disk.
  const std::optional<fs::path> project = document.path.filename() == "project.tspec"
                                              ? document.path
                                              : host_.project_file(document.path.parent_path());
  if (!project) {
    request.neighbours = [path = document.path] { return suites_beside(path); };
    return request;
  }
  request.root = project->parent_path();
  request.project_file = *project;
  request.all_suites = suites_of(*project);
  request.neighbours = [suites = request.all_suites] { return suites; };
  return request;
}

}  // namespace tspec::lsp
