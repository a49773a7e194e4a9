#include "driver/init/project_program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "runtime/regex/regex.hpp"

namespace tspec {
namespace {

namespace fs = std::filesystem;
using Found = std::optional<ProjectProgram>;

constexpr std::size_t kLargestBuildFile = 1 << 20;

std::string text_of(const fs::path& file) { return read_or_empty(file, kLargestBuildFile); }

// The first group of the first pattern that matches; empty if none does.
std::string first_group(std::string_view text, std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) {
    const auto match = Regex(pattern).search(text);
    if (const auto group = match ? match->groups[1] : std::nullopt)
      return std::string(group->in(text));
  }
  return "";
}

bool is_plain_word(std::string_view word) {
  return Regex(R"(\A[\w.][\w./+-]*\Z)").search(word).has_value();
}

Found of_cargo(const fs::path& root) {
  const std::string manifest = text_of(root / "Cargo.toml");
  std::string name = first_group(manifest, {R"x(^\[\[bin\]\][^\[]*?^name *= *"(.*?)")x"});
  if (name.empty() && fs::exists(root / "src/main.rs"))
    name = first_group(manifest, {R"x(^\[package\](?s:.*?)^name *= *"(.*?)")x"});
  return ProjectProgram{"Cargo.toml", name, "cargo build", "target/debug"};
}

Found of_go(const fs::path& root) {
  const std::string module =
      first_group(text_of(root / "go.mod"), {R"(^module +(?:\S*?/)??([^/\s]+)(?:/v\d+)?\s*$)"});
  if (module.empty()) return std::nullopt;
  const std::vector<std::string> commands = find_glob(root, "cmd/*/main.go");
  const bool is_in_root = fs::exists(root / "main.go") || commands.empty();
  const std::string name =
      is_in_root ? module : fs::path(commands[0]).parent_path().filename().string();
  return ProjectProgram{"go.mod", name, "go build -o build/ ./...", "build"};
}

Found of_node(const fs::path& root) {
  const auto package = nlohmann::json::parse(text_of(root / "package.json"), nullptr, false);
  if (!package.contains("bin") || package["bin"].empty()) return std::nullopt;
  const nlohmann::json& bin = package["bin"];
  const nlohmann::json& script = bin.is_object() ? bin.front() : bin;
  if (!script.is_string() || !is_plain_word(script.get<std::string>())) return std::nullopt;
  const fs::path path = fs::path(script.get<std::string>()).lexically_normal();
  return ProjectProgram{
      .source = "package.json",
      .name = bin.is_object() ? bin.begin().key() : path.stem().string(),
      .build = package.contains("/scripts/build"_json_pointer) ? "npm run build" : "",
      .command = "node {{ROOT}}/" + path.string()};
}

// Starts the entry point as an installed script would, so that nothing needs installing.
Found of_python(const fs::path& root) {
  const std::string manifest = text_of(root / "pyproject.toml");
  const Regex first_script(R"(^\[(?:project|tool\.poetry)\.scripts\](?:\s|#.*)*)"
                           R"(["']?([\w.-]+)["']? *= *["']([\w.]+):(\w+)["'])");
  const auto match = first_script.search(manifest);
  if (!match) return std::nullopt;
  const auto group = [&](std::size_t number) {
    return std::string(match->groups[number].value_or(ByteRange()).in(manifest));
  };
  return ProjectProgram{
      .source = "pyproject.toml",
      .name = group(1),
      .command = fmt::format(
          "env PYTHONPATH={}{} python3 -Bc 'from {} import {} as main; raise SystemExit(main())'",
          "{{ROOT}}", fs::is_directory(root / "src") ? "/src" : "", group(2), group(3))};
}

Found of_cmake(const fs::path& root) {
  const std::string top = text_of(root / "CMakeLists.txt");
  const std::string below =
      first_group(top, {R"((?i)^\s*add_subdirectory\s*\(\s*(src|app|cli)\b)"});
  const std::string output =
      first_group(top, {R"(CMAKE_RUNTIME_OUTPUT_DIRECTORY\s+"?\$\{\w+_BINARY_DIR\}/?([\w/]*))"});
  for (const std::string& folder : {std::string(), below}) {
    std::string name = first_group(text_of(root / folder / "CMakeLists.txt"),
                                   {R"((?i)^\s*add_executable\s*\(\s*([^\s)]+))"});
    if (name == "${PROJECT_NAME}") name = first_group(top, {R"((?i)^\s*project\s*\(\s*([^\s)]+))"});
    if (name.empty()) continue;
    const std::string& place = contains(top, "CMAKE_RUNTIME_OUTPUT_DIRECTORY") ? output : folder;
    return ProjectProgram{"CMakeLists.txt", name, "cmake -B build && cmake --build build",
                          place.empty() ? "build" : "build/" + place};
  }
  return std::nullopt;
}

Found of_make(const fs::path& root) {
  const std::string rules = text_of(root / "Makefile");
  std::string path =
      first_group(rules, {R"(^(?:PROG|PROGRAM|TARGET|BIN|BINARY|EXE) *[:?]?= *([\w/$()-]+)\s*$)",
                          R"(^([\w/-]+) *:.*\n(?:\t.*\n)*?\t.*-o *(?:\$@|\1\s))",
                          R"(^([\w-]+) *:.*\b\1\.[co]\b)"});
  for (int depth = 0; depth < 4; ++depth) {
    const std::string variable = first_group(path, {R"(\$\((\w+)\))"});
    const std::string value = first_group(rules, {"^" + variable + R"( *[:?]?= *(\S+)\s*$)"});
    if (!value.empty()) path = replace_all(path, "$(" + variable + ")", value);
  }
  if (!is_plain_word(path)) return std::nullopt;
  const fs::path program = path;
  return ProjectProgram{"Makefile", program.filename(), "make",
                        program.has_parent_path() ? program.parent_path() : "."};
}

// Only a script that reads options is taken: another might do its work when it is asked.
Found of_script(const fs::path& root) {
  for (const char* pattern : {"bin/*", "*"}) {
    for (const fs::path path : find_glob(root, pattern)) {
      const std::string text = text_of(root / path);
      const bool knows_help = contains(text, "--help") || contains(text, "argparse");
      if (text.starts_with("#!") && (knows_help || contains(text, "getopts")) &&
          path != "configure" && access((root / path).c_str(), X_OK) == 0 &&
          is_plain_word(path.native()))
        return ProjectProgram{path, path.filename(),
                              "",   path.has_parent_path() ? "bin" : ".",
                              "",   knows_help ? "--help" : "-h"};
    }
  }
  return std::nullopt;
}

}  // namespace

Found find_project_program(const fs::path& root) {
  for (const auto find : {of_cargo, of_go, of_node, of_python, of_cmake, of_make, of_script}) {
    Found program = find(root);
    if (program && is_plain_word(program->name)) return program;
  }
  return std::nullopt;
}

}  // namespace tspec
