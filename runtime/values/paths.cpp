// Files, as expressions see them. A relative path starts at the root, and ~/ at the test's HOME.
#include <fmt/core.h>

#include <filesystem>
#include <functional>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/visible.hpp"
#include "runtime/values/library.hpp"

namespace tspec::library {
namespace {

namespace fs = std::filesystem;

std::string written_path(Call call) {
  const std::string_view path = call.text(0);
  if (path.empty() || contains(path, {"\0", 1}))
    throw EvaluationError(fmt::format("{} is not a path", in_quotes(path)));
  std::string expanded = call.context().expand_home(path);
  if (expanded.starts_with("{{HOME}}") && path.starts_with('~'))
    throw EvaluationError(
        R"(~ is a test's own HOME, which is not made yet; write env("HOME") for yours)");
  return expanded;
}

// The folder of a command that ran elsewhere than in the root, if `path` might be meant from there.
std::string other_start(Call call, std::string_view path) {
  const std::string folder = path.starts_with('/') ? "" : call.context().command_folder();
  return folder == call.evaluator.world.root ? "" : folder;
}

// Otherwise `not exists("out.txt")` would pass while the file lies in the test's folder.
[[noreturn]] void refuse_ambiguous(
    std::string_view path,
    std::string_view why = "is in the test's folder, but paths start at the root") {
  throw EvaluationError(
      fmt::format(R"({0} {1}: write TMP + "/{2}" or ROOT + "/{2}")", in_quotes(path), why, path));
}

// A command may have gone to any folder in the test's own, or to its HOME, with `cd`.
void refuse_if_in_subfolder(Call call, const std::string& path,
                            const std::function<bool(const std::string&)>& is_there) {
  const std::string start = other_start(call, path);
  if (start.empty() || !lies_in(start, call.context().folder())) return;
  if (is_there(call.context().home())) {
    throw EvaluationError(fmt::format(
        R"({0} is in the test's HOME, but paths start at the root: write "~/{1}" or ROOT + "/{1}")",
        in_quotes(path), path));
  }
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(start, fs::directory_options::skip_permission_denied,
                                              unreadable);
       entry != end(entry); entry.increment(unreadable)) {
    if (!entry->is_directory(unreadable) || !is_there(entry->path())) continue;
    const std::string folder = entry->path().lexically_relative(call.context().folder());
    throw EvaluationError(fmt::format(
        R"({0} is in the test's folder {1}, but paths start at the root: write TMP + "/{1}/{2}" or ROOT + "/{2}")",
        in_quotes(path), folder, path));
  }
}

std::string resolve(Call call) {
  ++call.evaluator.file_reads;
  call.context().await_lingering_processes();
  const std::string path = written_path(call);
  const std::string other = other_start(call, path);
  std::error_code unreadable;
  if (!other.empty() && fs::exists(path_from(other, path), unreadable)) refuse_ambiguous(path);
  call.context().record_dependency(Input::Kind::File, path);
  std::string whole = path_from(call.evaluator.world.root, path);
  call.context().note_read_path(whole);
  return whole;
}

// Otherwise `not exists("*.tmp")` would hold whatever is there.
void refuse_shell_syntax(Call call) {
  const std::string path = written_path(call);
  if (path.starts_with('$') && contains(path, "/")) {
    throw EvaluationError(fmt::format(
        R"(no shell expands the $ of {}; write "~/..." or TMP + "/...")", in_quotes(path)));
  }
  if (!contains(path, "*")) return;
  for (const std::string& start : {call.evaluator.world.root, other_start(call, path)}) {
    if (start.empty() || find_glob(start, path).empty()) continue;
    throw EvaluationError(fmt::format(
        "{} is no path, but a pattern that matches; write glob(...) == []", in_quotes(path)));
  }
}

// Otherwise `not exists(output)` would hold for the file that mktemp has made.
void note_marked_path(Call call, std::string_view path,
                      const std::function<bool(const std::string&, std::string_view)>& is_in) {
  NearMisses& misses = call.evaluator.near_misses;
  const auto is_there = [&](std::string_view /*text*/, std::string_view bare) {
    const std::string other = other_start(call, bare);
    return is_in(call.evaluator.world.root, bare) || (!other.empty() && is_in(other, bare));
  };
  misses.has_changed_value |= misses.is_one("", path, NearMisses::Reach::Inside, is_there);
}

fs::file_status existing(const std::string& path) {
  const fs::file_status status = fs::status(path);
  if (!fs::exists(status)) throw EvaluationError(fmt::format("there is no file {}", path));
  return status;
}

}  // namespace

Slot read(Call call) { return call.string(read_file(resolve(call), Arena::kLimit / 4)); }

Slot path_kind(Call call) {
  const fs::file_status status = fs::status(resolve(call));
  if (!fs::exists(status)) {
    refuse_shell_syntax(call);
    const std::string path = written_path(call);
    refuse_if_in_subfolder(call, path, [&](const std::string& folder) {
      std::error_code unreadable;
      return fs::exists(path_from(folder, path), unreadable);
    });
    note_marked_path(call, path, [](const std::string& folder, std::string_view bare) {
      std::error_code unreadable;
      return fs::exists(path_from(folder, bare), unreadable);
    });
    return call.string("missing");
  }
  // Otherwise `exists("Makefile")` would pass though the command has made none.
  if (const std::string path = written_path(call); !other_start(call, path).empty())
    refuse_ambiguous(path, "is in the root, but the command ran elsewhere");
  return call.string(fs::is_directory(status)      ? "folder"
                     : fs::is_regular_file(status) ? "file"
                                                   : "other");
}

Slot file_size(Call call) {
  const std::string path = resolve(call);
  existing(path);
  return static_cast<Slot>(fs::file_size(path));
}

Slot file_mode(Call call) {
  return call.string(
      fmt::format("{:03o}", static_cast<unsigned>(existing(resolve(call)).permissions())));
}

Slot glob(Call call) {
  ++call.evaluator.file_reads;
  call.context().await_lingering_processes();
  const std::string expanded =
      call.text(0).starts_with('~') ? written_path(call) : std::string(call.text(0));
  const std::string_view pattern = expanded;
  const std::string& root = call.evaluator.world.root;
  if (const std::string other = other_start(call, pattern);
      !other.empty() && !find_glob(other, pattern).empty()) {
    refuse_ambiguous(pattern);
  }
  if (const std::size_t brace = pattern.find('{');
      brace != std::string_view::npos && pattern.find(',', brace) < pattern.find('}', brace) &&
      contains(pattern.substr(brace), "}") && find_glob(root, pattern).empty())
    throw EvaluationError("no shell expands the braces of a pattern; write a glob for each choice");
  if (!pattern.starts_with('/') && find_glob(root, pattern).empty()) {
    refuse_if_in_subfolder(call, expanded, [&](const std::string& folder) {
      return !find_glob(folder, pattern).empty();
    });
  }
  note_marked_path(call, pattern, [&](const std::string& folder, std::string_view bare) {
    return find_glob(folder, pattern).empty() && !find_glob(folder, bare).empty();
  });
  // HERE and ROOT are names, even if a folder of the checkout has [ or * in its own.
  for (const std::string& known : {std::string(call.evaluator.test.procedure->folder), root}) {
    if (!pattern.starts_with(known + "/")) continue;
    const std::string_view rest = pattern.substr(known.size() + 1);
    std::string escaped = known.starts_with(root) ? known.substr(root.size()) : known;
    for (const char* sign : {"\\", "*", "?", "["})
      escaped = replace_all(escaped, sign, std::string("\\") + sign);
    call.context().record_dependency(
        Input::Kind::Glob,
        fmt::format("{}{}/{}", known.starts_with(root) ? root : "", escaped, rest));
    std::vector<std::string> found = find_glob(known, rest);
    for (std::string& path : found) path = path_from(known, path);
    return call.strings(found);
  }
  call.context().record_dependency(Input::Kind::Glob, pattern);
  return call.strings(find_glob(root, pattern));
}

}  // namespace tspec::library
