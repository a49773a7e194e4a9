// FILE and COPY: what a test's folders hold before its first command.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/visible.hpp"
#include "runtime/attempt/steps.hpp"

namespace tspec::steps {
namespace {

namespace fs = std::filesystem;

// From TMP, or after ~/ from HOME.
fs::path destination(Execution& execution, const std::string& written) {
  const fs::path path = path_from(execution.folder(), execution.expand_home(written));
  if (!lies_in(fs::weakly_canonical(path), execution.worker().scratch)) {
    throw EvaluationError(fmt::format("{} is {}, which is outside the test's own folders",
                                      in_quotes(written), fs::weakly_canonical(path).native()));
  }
  return path;
}

// The copy is the same for every user, is writable, and leads to nothing outside itself.
class Copier {
 public:
  explicit Copier(Execution& execution) : execution_(execution) {}

  void copy(const fs::path& from, const fs::path& to) {
    execution_.worker().signals.beat();
    if (execution_.worker().signals.is_cancelled()) {
      execution_.cancelled();
      throw AlreadyReported();
    }
    const fs::file_status status = fs::status(from);
    if (fs::is_directory(status)) {
      copy_folder(fs::canonical(from), to);
    } else if (fs::is_regular_file(status)) {
      copy_file(from, to, (status.permissions() & fs::perms::owner_exec) != fs::perms::none);
    } else {
      throw EvaluationError(fmt::format("cannot copy {}: {}", from.native(),
                                        fs::exists(status) ? "it is neither a file nor a folder"
                                        : fs::is_symlink(from)
                                            ? "it is a link to nothing"
                                            : "there is no such file or folder"));
    }
  }

 private:
  void copy_file(const fs::path& from, const fs::path& to, bool is_executable) {
    execution_.record_dependency(Input::Kind::File, from.native());
    unlink(to.c_str());
    fs::create_directories(to.parent_path());
    fs::copy_file(from, to);
    fs::permissions(to, static_cast<fs::perms>(is_executable ? 0755 : 0644));
    fs::last_write_time(to, fs::last_write_time(from));
  }

  void copy_folder(const fs::path& from, const fs::path& to) {
    if (std::ranges::count(open_, from) > 0)
      throw EvaluationError(fmt::format("cannot copy {}: a link leads back to it", from.native()));
    open_.push_back(from);
    execution_.record_dependency(Input::Kind::Folder, from.native());
    if (fs::is_symlink(to)) fs::remove(to);
    fs::create_directories(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path name = entry.path().filename();
      // A file called .git points to the real repository.
      if (name == ".tspec" || entry.path() == execution_.worker().scratch ||
          (name == ".git" && (entry.is_symlink() || !entry.is_directory())))
        continue;
      if (entry.is_symlink() && stays_inside(entry.path())) {
        unlink((to / name).c_str());
        fs::copy_symlink(entry.path(), to / name);
      } else {
        copy(entry.path(), to / name);
      }
    }
    open_.pop_back();
  }

  bool stays_inside(const fs::path& link) const {
    const fs::path& top = open_.front();
    const fs::path target = fs::read_symlink(link);
    const fs::path from_top = link.parent_path().lexically_relative(top) / target;
    std::error_code circular;
    const fs::path real = fs::weakly_canonical(link.parent_path() / target, circular);
    return target.is_relative() && lies_in(link, top) &&
           *from_top.lexically_normal().begin() != ".." && (circular || lies_in(real, top));
  }

  Execution& execution_;
  std::vector<fs::path> open_;  // the folders that are being copied, outermost first
};

// The value, if the template is nothing but one from tree().
const Formula* as_tree(const Template& source) {
  const Formula* value = source.pieces.at(0).value;
  const bool is_alone = value && std::ranges::all_of(source.pieces, [&](const Piece& piece) {
                          return piece.text.empty() && (!piece.value || piece.value == value);
                        });
  return is_alone && value->type->name == "list[{path: string, kind: string, content: string}]"
             ? value
             : nullptr;
}

void lay_out(Execution& execution, Slot tree, const fs::path& top) {
  fs::create_directories(top);
  for (const Slot entry : as_list(tree)) {
    const std::string_view kind = as_string(as_list(entry)[1]);
    const std::string_view content = as_string(as_list(entry)[2]);
    const fs::path path = destination(execution, top / as_string(as_list(entry)[0]));
    if (kind == "folder") {
      fs::create_directories(path);
    } else if (kind == "link") {
      fs::create_symlink(content, path);
    } else {
      create_file(path, content, 0644);
    }
  }
}

}  // namespace

bool copy(Execution& execution, const CopyStep& step) {
  const std::string target = step.to ? execution.text(*step.to) : "";
  if (auto problem = copy_target_problem(target)) throw EvaluationError(*problem);
  const ScopedUmask mask(kTestUmask);
  if (const Formula* tree = as_tree(step.from)) {
    lay_out(execution, execution.evaluator().evaluate(*tree), destination(execution, target));
    return true;
  }
  const std::string source = execution.text(step.from);
  if (source.empty()) throw EvaluationError("the path to copy is empty");
  const fs::path from = path_from(execution.worker().world.root, execution.expand_home(source));
  fs::path to = destination(execution, target);
  if (!fs::is_directory(from) && (!to.has_filename() || fs::is_directory(to)))
    to /= from.filename();
  if (fs::is_directory(from) && lies_in(fs::weakly_canonical(to), fs::canonical(from)) &&
      lies_in(fs::canonical(from), execution.worker().scratch))
    throw EvaluationError("a folder cannot be copied into itself");
  Copier(execution).copy(from, to);
  return true;
}

bool write_block_file(Execution& execution, const op::Exchange& block) try {
  const fs::path target = destination(execution, *block.file);
  const std::string& text = block.command.pieces[0].text;
  unlink(target.c_str());
  const ScopedUmask mask(kTestUmask);
  create_file(target, text, text.starts_with("#!") ? 0755 : 0644);
  return true;
} catch (const std::exception& error) {
  return execution.fail(Status::Error, {"error", block.span, error.what()});
}

bool file(Execution& execution, const FileStep& step) {
  const std::string written = execution.text(step.path);
  if (auto problem = fixture_path_problem(written)) throw EvaluationError(*problem);
  const fs::path path = destination(execution, written);
  // It takes the place of a copied file, but not of another FILE that has turned out the same.
  if (execution.fixture_paths.insert(path.lexically_normal()).second) unlink(path.c_str());
  const ScopedUmask mask(kTestUmask);
  create_file(path, execution.text(step.text), step.mode);
  return true;
}

}  // namespace tspec::steps
