#include "driver/program_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <set>

#include "base/descriptor.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "driver/definitions.hpp"
#include "runtime/process/git.hpp"
#include "runtime/values/evaluator.hpp"
#include "tools/merging/merge.hpp"
#include "tools/selection/discovery.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;

// Logs, reports and what else a run leaves behind must not count, so these are named.
constexpr std::string_view kCodeExtensions =
    " .awk .bash .c .cc .cjs .class .cpp .cxx .dll .go .h .hh .hpp .jar .java .js .lua .mjs .php"
    " .pl .pm .py .rb .rs .sh .so .tcl .ts .wasm .zsh ";

bool is_readable_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && access(path.c_str(), R_OK) == 0;
}

bool is_code(const fs::path& path) {
  return (contains(kCodeExtensions, " " + path.extension().native() + " ") ||
          access(path.c_str(), X_OK) == 0) &&
         is_readable_file(path);
}

bool is_machine_code(const fs::path& path) {
  std::array<char, 4> start{};
  return read(open_descriptor(path, O_RDONLY).get(), start.data(), start.size()) > 0 &&
         std::string_view(start.data(), start.size()) == "\177ELF";
}

std::string digest_of_file(const fs::path& path) {
  Digest digest;
  read_all(open_descriptor(path, O_RDONLY).get(), path.native(),
           [&](std::string_view piece) { digest.add(piece); });
  return digest.hex();
}

bool has_build(const Test* test) { return find_step<BuildStep>(test->procedure->steps) != nullptr; }

std::vector<fs::path> programs_in_bin(const Workspace& workspace, const Plan& plan) {
  std::set<std::string> folders;
  for (const Test* test : plan.tests) {
    if (has_build(test)) continue;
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
    for (const std::string& name : find_glob(folder, "*"))
      programs.emplace_back(path_from(folder, name));
  }
  return programs;
}

// Any word of a suite or an option may be a program's name or its path.
std::vector<fs::path> named_programs(const Workspace& workspace) {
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
  std::vector<fs::path> programs;
  for (const std::string_view word : words) {
    if (word.starts_with('/')) programs.emplace_back(word);
  }
  const std::string path = own_variable("PATH");
  for (const std::string_view folder : split(path, ":")) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = entry.path().filename();
      if (words.contains(name) && is_code(entry)) {
        words.erase(name);
        programs.push_back(entry);
      }
    }
  }
  return programs;
}

std::vector<fs::path> untracked_files(const std::string& root, bool with_ignored) {
  std::vector<std::string> arguments = {"ls-files", "-z", "--others"};
  if (!with_ignored) arguments.emplace_back("--exclude-standard");
  const std::string listed = ask_git(std::move(arguments), root);
  return mapped(split(listed, {"\0", 1}), [&](auto name) { return fs::path(root) / name; });
}

}  // namespace

std::map<std::string, std::string> programs_outside_git(const Workspace& workspace,
                                                        const Plan& plan) {
  constexpr std::size_t kDigits = 16;
  const std::string& root = workspace.world().root;
  if (!digest_of_checkout(root).empty()) return {};
  const bool is_built = std::ranges::any_of(plan.tests, has_build);
  std::map<std::string, std::string> digests;
  for (const fs::path& path : find_nearby(root, is_code)) {
    if (!is_built || !is_machine_code(path))
      digests[path.lexically_relative(root)] = digest_of_file(path).substr(0, kDigits);
  }
  return digests;
}

std::string digest_of_programs(const Workspace& workspace, const Plan& plan) {
  const std::string& root = workspace.world().root;
  const bool is_built = std::ranges::any_of(plan.tests, has_build);
  const bool is_in_git = top_of_checkout(root).has_value();
  // Machines may keep the same files at different places.
  std::set<std::string> parts;
  const auto add = [&](const fs::path& path) {
    parts.insert(path.filename().native() + digest_of_file(path));
  };
  for (const fs::path& path : programs_in_bin(workspace, plan)) {
    if (is_code(path)) add(path);
  }
  for (const fs::path& path : named_programs(workspace)) {
    if (!lies_in(path, root) && is_code(path)) add(path);
  }
  // Without git, nothing says which files a BUILD makes the program from.
  for (const auto& path :
       is_in_git ? untracked_files(root, !is_built) : discover(root, root, {"*"})) {
    if (is_built && !is_in_git ? is_readable_file(path) : is_code(path)) add(path);
  }
  return digest_of_ids({parts.begin(), parts.end()});
}

}  // namespace tspec
