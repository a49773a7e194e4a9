#include "driver/program_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "compiler/expand/expand.hpp"
#include "driver/definitions.hpp"
#include "runtime/process/git.hpp"
#include "runtime/regex/regex.hpp"
#include "runtime/values/evaluator.hpp"
#include "tools/merging/merge.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Logs, reports and what else a run leaves behind must not count, so what does is listed.
constexpr std::string_view kCode =
    " .awk .bash .c .cc .cjs .class .cpp .cxx .dll .go .h .hh .hpp .jar .java .js .lua .mjs .php"
    " .pl .pm .py .rb .rs .sh .so .tcl .ts .wasm .zsh ";
constexpr std::string_view kBuildFiles =
    " CMakeLists.txt Cargo.toml GNUmakefile Makefile go.mod makefile meson.build package.json"
    " pyproject.toml ";
// These count only if a suite names them.
constexpr std::string_view kData = " .cfg .conf .csv .ini .json .sql .toml .xml .yaml .yml ";

bool is_listed(const fs::path& name, std::string_view list) {
  return contains(list, " " + name.native() + " ");
}

bool is_machine_code(const fs::path& path) {
  std::array<char, 4> start{};
  std::ifstream(path).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()) == "\177ELF";
}

bool has_build(const Test* test) { return find_step<BuildStep>(test->procedure->steps) != nullptr; }

// Of the tests that no BUILD comes before.
std::vector<fs::path> programs_in_bin(const Workspace& workspace, const Plan& plan, Builds builds) {
  std::set<std::string> folders;
  for (const Test* test : plan.tests) {
    if (builds != Builds::Skipped && has_build(test)) continue;
    for (const BinStep* bin : find_steps<BinStep>(test->procedure->steps)) {
      EvaluationContext outside;
      Arena arena;
      Evaluator evaluator(workspace.world(), plan.code, *test, outside, arena);
      for (const Template& word : bin->words) {
        if (word.stage() <= kExpanded) folders.insert(evaluator.render(word));
      }
    }
  }
  std::vector<fs::path> programs;
  for (const std::string& written : folders) {
    const std::string folder = path_from(workspace.world().root, written);
    for (const std::string& name : find_glob(folder, "*")) {
      const fs::path path = path_from(folder, name);
      if (access(path.c_str(), X_OK) == 0 && is_readable_file(path)) programs.push_back(path);
    }
  }
  return programs;
}

std::vector<fs::path> find_on_path(std::set<std::string_view> names) {
  std::vector<fs::path> programs;
  const std::string path = own_variable("PATH");
  for (const std::string_view folder : split(path, ":")) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = entry.path().filename();
      if (names.contains(name) && is_code(entry)) {
        names.erase(name);
        programs.push_back(entry);
      }
    }
  }
  return programs;
}

// Any word of a suite or an option may be a program's name, or the path of one or of its data.
std::vector<fs::path> named_files(const Workspace& workspace) {
  std::set<std::string_view> words = words_of(workspace);
  std::vector<fs::path> programs;
  for (const std::string_view word : words) {
    if (!word.starts_with('/') && !word.starts_with("{{ROOT}}/") &&
        !is_listed(fs::path(word).extension(), kData))
      continue;
    const fs::path path = path_from(workspace.world().root, replace_all(word, "{{ROOT}}/", ""));
    if (is_listed(path.extension(), kData) ? is_readable_file(path) : is_code(path))
      programs.push_back(path);
  }
  std::ranges::copy(find_on_path(std::move(words)), std::back_inserter(programs));
  return programs;
}

// Those that the first lines of these scripts name.
std::vector<fs::path> interpreters_of(const std::vector<fs::path>& scripts) {
  static const Regex first_line(R"(\A#! *(?:\S*/env +(?:-S *)?)?(\S+))");
  std::set<std::string> names;
  for (const fs::path& script : scripts) {
    std::string start(256, '\0');
    std::ifstream(script).read(start.data(), std::ssize(start));
    if (const auto match = first_line.search(start)) names.emplace(match->groups[1]->in(start));
  }
  std::vector<fs::path> found = find_on_path({names.begin(), names.end()});
  std::ranges::copy_if(names, std::back_inserter(found),
                       [](const std::string& name) { return name.starts_with('/'); });
  return found;
}

// Those that are named, and the interpreters of these and of all in BIN.
std::vector<fs::path> named_programs(const Workspace& workspace, const Plan& plan) {
  std::vector<fs::path> named = named_files(workspace);
  std::vector<fs::path> scripts = programs_in_bin(workspace, plan, Builds::Skipped);
  scripts.insert(scripts.end(), named.begin(), named.end());
  std::ranges::copy(interpreters_of(scripts), std::back_inserter(named));
  return named;
}

std::vector<fs::path> new_files(const std::string& root) {
  const std::string listed = ask_git({"ls-files", "-z", "--others", "--exclude-standard"}, root);
  return mapped(split(listed, {"\0", 1}), [&](auto name) { return fs::path(root) / name; });
}

// Machines may keep the same files at different places.
std::string digest_by_names(const std::vector<fs::path>& paths, const Workspace& workspace) {
  const std::set<fs::path> distinct(paths.begin(), paths.end());
  return digest_of_ids(mapped(distinct, [&](const fs::path& path) {
    return path.filename().native() + digest_of_program(path, workspace.world().root);
  }));
}

// A program of a virtual environment only starts what is installed there.
std::vector<fs::path> packages_of(const std::vector<fs::path>& programs) {
  std::set<fs::path> environments;
  std::error_code missing;
  for (const fs::path& program : programs) {
    for (const fs::path& path : {program, fs::canonical(program, missing)}) {
      const fs::path top = path.parent_path().parent_path();
      if (fs::exists(top / "pyvenv.cfg", missing)) environments.insert(top / "lib");
    }
  }
  std::vector<fs::path> packages;
  for (const fs::path& folder : environments) {
    if (fs::is_directory(folder, missing))
      std::ranges::copy(find_nearby(folder, is_code), std::back_inserter(packages));
  }
  return packages;
}

}  // namespace

std::set<std::string_view> words_of(const Workspace& workspace) {
  std::vector<std::string_view> texts(workspace.world().arguments.begin(),
                                      workspace.world().arguments.end());
  for (const auto& [name, text] : workspace.request().settings) texts.emplace_back(text);
  for (const Unit& unit : workspace.program().units) {
    if (unit.kind != UnitKind::Standard) texts.push_back(unit.source->text());
  }
  std::set<std::string_view> words;
  for (std::string_view text : texts) {
    while (!text.empty()) {
      const std::size_t end = std::min(text.find_first_of(" \t\r\n;|&<>()=\"'`,"), text.size());
      words.insert(text.substr(0, end));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }
  return words;
}

bool is_readable_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && access(path.c_str(), R_OK) == 0;
}

bool is_code(const fs::path& path) {
  return (is_listed(path.extension(), kCode) || is_listed(path.filename(), kBuildFiles) ||
          access(path.c_str(), X_OK) == 0) &&
         is_readable_file(path);
}

std::string digest_of_file(const fs::path& path) try {
  Digest digest;
  read_all(open_descriptor(path, O_RDONLY).get(), path.native(),
           [&](std::string_view piece) { digest.add(piece); });
  return digest.hex();
} catch (const std::system_error&) {
  return "";  // the BUILD of a job beside this one may have just removed it
}

std::string digest_of_program(const fs::path& path, const std::string& root) {
  constexpr std::size_t kLargestScript = 1 << 16;
  const std::string text = read_or_empty(path, kLargestScript);
  return text.empty() ? digest_of_file(path)
                      : Digest().add(without_root(text, root, "{{ROOT}}")).hex();
}

bool has_builds(const Plan& plan) { return std::ranges::any_of(plan.tests, has_build); }

std::map<std::string, std::string> programs_of_shard(const Workspace& workspace, const Plan& plan,
                                                     Builds builds) {
  constexpr std::size_t kDigits = 16;
  const std::string& root = workspace.world().root;
  std::vector<fs::path> paths = programs_in_bin(workspace, plan, builds);
  const bool has_commit = !digest_of_checkout(root).empty();
  // Each shard may compile for itself.
  const bool skips_machine_code = has_commit || (builds != Builds::Skipped && has_builds(plan));
  for (const fs::path& path : has_commit ? new_files(root) : find_nearby(root, is_code)) {
    if (is_code(path) && !(skips_machine_code && is_machine_code(path))) paths.push_back(path);
  }
  std::map<std::string, std::string> digests;
  for (const fs::path& path : paths)
    digests[path.lexically_normal().lexically_relative(root)] =
        digest_of_program(path, root).substr(0, kDigits);
  return digests;
}

std::map<std::string, std::string> programs_under_test(const Workspace& workspace, const Plan& plan,
                                                       Builds builds) {
  const bool builds_in_root = builds != Builds::Skipped && has_builds(plan);
  std::vector<fs::path> programs = programs_in_bin(workspace, plan, builds);
  std::ranges::copy_if(named_programs(workspace, plan), std::back_inserter(programs),
                       [&](const auto& path) {
                         const std::string folder = path.parent_path();
                         return access(path.c_str(), X_OK) == 0 &&
                                !is_among(folder, {"/bin", "/sbin", "/usr/bin", "/usr/sbin"}) &&
                                !(builds_in_root && lies_in(path, workspace.world().root));
                       });
  std::map<std::string, std::vector<fs::path>> by_name;
  for (const fs::path& path : programs) by_name[path.filename()].push_back(path.lexically_normal());
  std::map<std::string, std::string> digests;
  for (const auto& [name, paths] : by_name) digests[name] = digest_by_names(paths, workspace);
  if (const auto packages = packages_of(programs); !packages.empty())
    digests["site-packages"] = digest_by_names(packages, workspace);
  return digests;
}

std::string digest_of_untracked(const Workspace& workspace, const Plan& plan,
                                const UntrackedFiles& untracked) {
  std::vector<fs::path> named = named_programs(workspace, plan);
  std::ranges::copy(programs_in_bin(workspace, plan, Builds::Skipped), std::back_inserter(named));
  return Digest()
      .add(digest_by_names(untracked.programs, workspace))
      .add(digest_by_names(named, workspace))
      .add(digest_by_names(packages_of(named), workspace))
      .hex();
}

}  // namespace tspec
