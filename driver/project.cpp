#include "driver/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "compiler/expressions/library.hpp"
#include "grammar/fragments.hpp"
#include "grammar/transcript.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

class RealDisk : public Disk {
 public:
  std::string read(const fs::path& path) const override { return read_file(path, kMaxFileBytes); }

  bool has_file(const fs::path& path) const override {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
  }

  fs::path identity(const fs::path& path) const override {
    std::error_code unreadable;
    fs::path canonical = fs::canonical(path, unreadable);
    return unreadable ? path : canonical;
  }
};

// Finds suites, and walks no folder twice.
class Finder {
 public:
  explicit Finder(fs::path working_folder) : working_folder_(std::move(working_folder)) {}

  const std::optional<fs::path>& project_of(const fs::path& folder) {
    const auto [entry, is_new] = projects_.try_emplace(folder);
    if (is_new) entry->second = find_project(folder);
    return entry->second;
  }

  const Paths& suites_under(const fs::path& folder) {
    const auto [entry, is_new] = suites_.try_emplace(folder);
    if (!is_new) return entry->second;
    const auto& project = project_of(folder);
    return entry->second = project
                               ? discover(folder, *project,
                                          discovery_patterns(*project / kProjectFile, real_disk()))
                               : discover(folder, working_folder_, {});
  }

 private:
  fs::path working_folder_;
  std::map<fs::path, std::optional<fs::path>> projects_;
  std::map<fs::path, Paths> suites_;
};

// Its real path, unless a link leads out of the root: its suites then still belong to that root.
fs::path folder_path(const fs::path& absolute) {
  fs::path real = fs::canonical(absolute);
  const fs::path plain = (absolute / "").lexically_normal().parent_path();
  std::error_code missing;
  if (plain == real || !fs::equivalent(plain, real, missing)) return real;
  const auto project = find_project(plain);
  if (!project && find_project(real)) return real;
  const fs::path root = project.value_or(fs::current_path());
  const fs::path real_root = fs::canonical(root);
  if (!lies_in(plain, root) || lies_in(real, real_root)) return real;
  return real_root / plain.lexically_relative(root);
}

// A link to a suite keeps its own name and folder.
fs::path absolute_path(const std::string& written) {
  if (written.empty()) throw UserError("a path is empty; is a variable unset?");
  std::error_code error;
  const fs::path path = fs::absolute(written);
  const fs::file_status status = fs::status(path, error);
  if (error) throw UserError(fmt::format("cannot read {}: {}", written, error.message()));
  return fs::is_directory(status) ? folder_path(path)
                                  : folder_path(path.parent_path()) / path.filename();
}

// FILE:LINE, also with a column as messages have it, unless a file has that whole name.
std::pair<std::string, std::optional<std::size_t>> split_off_line(std::string path) {
  std::optional<std::size_t> line;
  std::error_code missing;
  const std::string whole = path;
  for (int numbers = 0; numbers < 2 && !fs::exists(path, missing) && contains(path, ":");
       ++numbers) {
    const auto number = parse_int(path.substr(path.rfind(':') + 1));
    if (number < 0) break;
    line = *number;
    path.erase(path.rfind(':'));
  }
  if (!fs::is_regular_file(path, missing)) return {whole, std::nullopt};
  return {path, line};
}

void choose_root(CheckRequest& request, Finder& finder) {
  if (request.suites.empty()) return;
  const fs::path& first = request.suites[0];
  const auto& project = finder.project_of(first.parent_path());
  for (const fs::path& suite : request.suites) {
    if (finder.project_of(suite.parent_path()) == project) continue;
    const auto place = [&](const fs::path& path) {
      const auto& root = finder.project_of(path.parent_path());
      return fmt::format("{} is in {}", path.lexically_relative(request.working_folder).native(),
                         root ? "the project " + root->native() : "no project");
    };
    throw UserError(
        fmt::format("one run has one root, but {}, and {}; run them one after the other",
                    place(first), place(suite)));
  }
  if (!project) return;
  request.root = *project;
  request.project_file = *project / kProjectFile;
}

Paths siblings_of(const Paths& suites) {
  std::set<fs::path> folders;
  for (const fs::path& suite : suites) folders.insert(suite.parent_path());
  Paths siblings;
  for (const fs::path& folder : folders) {
    for (const std::string& name : find_glob(folder, "*.tspec")) siblings.push_back(folder / name);
  }
  return siblings;
}

// Without a project: the suites under the root that share a stem with one of those given.
Paths namesakes_of(const CheckRequest& request, Finder& finder) {
  std::set<fs::path> stems;
  for (const fs::path& suite : request.suites) {
    // Its path from the root would be its stem anyway.
    if (suite != request.root / (suite.stem() += ".tspec")) stems.insert(suite.stem());
  }
  if (stems.empty()) return {};
  return find_nearby(request.root, [&](const fs::path& path) {
    return stems.contains(path.stem()) && looks_like_suite(path) &&
           !finder.project_of(path.parent_path());
  });
}

// Several links may lead to one folder. Its suites go by the path at which the root's search met
// them.
void respell_suites(CheckRequest& request) {
  const std::set listed(request.all_suites.begin(), request.all_suites.end());
  const auto real_path = [](const fs::path& suite) {
    return real_disk().identity(suite.parent_path()) / suite.filename();
  };
  std::map<fs::path, fs::path> spellings;
  for (fs::path& suite : request.suites) {
    if (listed.contains(suite)) continue;
    if (spellings.empty()) {
      for (const fs::path& path : listed) spellings.emplace(real_path(path), path);
    }
    if (const auto found = spellings.find(real_path(suite)); found != spellings.end())
      suite = found->second;
  }
}

}  // namespace

bool looks_like_suite(const fs::path& path) {
  if (path.extension() == ".tspec") return true;
  if (!fs::is_regular_file(path)) return false;
  if (path.extension() == ".t" && document_format({path, read_or_empty(path, kMaxFileBytes)}))
    return true;
  std::ifstream file(path);
  for (std::string line;
       std::getline(file, line) && !line.starts_with('{') && !line.starts_with('<');) {
    if (line.starts_with("NAME ") || line.starts_with("PROPERTY ") || line.starts_with("NAME\t"))
      return true;
  }
  return false;
}

bool names_suite_or_line(const std::string& word) {
  std::error_code missing;
  return fs::is_regular_file(split_off_line(word).first, missing);
}

const Disk& real_disk() {
  static const RealDisk disk;
  return disk;
}

std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || !is_identifier(text.substr(0, equals))) {
    throw UserError(fmt::format("{} takes NAME=VALUE, not {}", option, in_quotes(text)));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

CheckRequest request_in_working_folder(const InputOptions& options) {
  const fs::path here = fs::current_path();
  CheckRequest request{.root = here,
                       .working_folder = here,
                       .modules = options.modules,
                       .now = std::time(nullptr),
                       .creates_expected_files = options.creates_expected_files,
                       .caches_all = options.caches_all,
                       .observes_all = options.observes_all};
  for (const std::string& setting : options.settings) {
    auto [name, text] = split_assignment(setting, "--set");
    if (is_reserved(name))
      throw UserError(fmt::format("--set cannot change `{}`, which is built in", name));
    request.settings[name] = std::move(text);
  }

  return request;
}

CheckRequest with_all_suites(CheckRequest request) {
  Finder finder(request.working_folder);
  const auto is_ours = [&](const fs::path& path) {
    return path.extension() == ".tspec" && !finder.project_of(path.parent_path());
  };
  const std::set given(request.suites.begin(), request.suites.end());
  for (const fs::path& suite :
       request.project_file.empty() ? find_nearby(request.root, is_ours) : request.all_suites) {
    if (!given.contains(suite)) request.suites.push_back(suite);
  }
  return request;
}

CheckRequest locate(const InputOptions& options) {
  CheckRequest request = request_in_working_folder(options);
  const fs::path here = request.working_folder;
  Finder finder(here);
  Paths paths;
  std::set<fs::path> whole_suites;
  const auto add = [&](const fs::path& path, std::optional<std::size_t> line) {
    paths.push_back(path);
    for (const fs::path& suite : fs::is_directory(path) ? finder.suites_under(path) : Paths{path}) {
      request.suites.push_back(suite);
      line ? void(request.lines.emplace(suite, *line)) : void(whole_suites.insert(suite));
    }
  };
  for (const auto& [path, line] : mapped(options.paths, split_off_line))
    add(absolute_path(path), line);
  if (paths.empty()) add(finder.project_of(here).value_or(here), std::nullopt);
  std::erase_if(request.lines,
                [&](const auto& entry) { return whole_suites.contains(entry.first); });
  // With no suite, the project file is still checked: a mistake in it may be the cause.
  if (const auto& project = finder.project_of(paths[0]); project && request.suites.empty()) {
    request.suites.push_back(*project / kProjectFile);
  }
  choose_root(request, finder);

  if (request.project_file.empty()) {
    request.all_suites = namesakes_of(request, finder);
    respell_suites(request);
    request.neighbours = [suites = request.suites] { return siblings_of(suites); };
    return request;
  }
  std::ranges::copy_if(finder.suites_under(request.root), std::back_inserter(request.all_suites),
                       [&](const fs::path& suite) {
                         return finder.project_of(suite.parent_path()) == request.root;
                       });
  respell_suites(request);
  request.neighbours = [suites = request.all_suites] { return suites; };
  return request;
}

}  // namespace tspec
