#include "fuzz/sandbox.hpp"

#include <array>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/strings.hpp"

namespace tspec::fuzz {
namespace {

constexpr int kMostCalls = 4000;
constexpr std::size_t kMostBytes = 1 << 18;
constexpr std::size_t kMostBuiltins = 256;

int calls_left = 0;

struct Scratch {
  Scratch() {
    create_file(world.root + "/a.txt", "one\ntwo\n", 0644);
    create_file(world.root + "/tools/b c.sh", "{\"a\": [1]}", 0644);
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() { remove_tree(world.root); }

  World world{make_unique_folder(std::filesystem::temp_directory_path() / "tspec-fuzz-"), {"a b"}};
};

bool takes_path(Builtin builtin) {
  using enum Builtin;
  return builtin == read || builtin == path_kind || builtin == file_size || builtin == file_mode ||
         builtin == glob;
}

bool leaves_root(std::string_view path) {
  return contains(path, "..") ||
         (path.starts_with('/') && !path.starts_with(scratch_world().root + "/"));
}

// The library leaves by longjmp, so no frame here may own anything at that time.
Slot call_confined(Builtin builtin, Evaluator* evaluator, const Slot* arguments) {
  static constexpr StringValue kMessage{7, "message"};
  if (--calls_left < 0 || (takes_path(builtin) && leaves_root(as_string(arguments[0])))) {
    evaluator->set_fault(std::make_exception_ptr(EvaluationError("this leaves the sandbox")));
    evaluator->unwind();
  }
  if (builtin == Builtin::commit_message) return to_slot(&kMessage);
  if (builtin == Builtin::env) return arguments[1];
  return library_entries()[static_cast<std::size_t>(builtin)](evaluator, arguments);
}

template <std::size_t Index>
Slot confined(Evaluator* evaluator, const Slot* arguments) {
  return call_confined(static_cast<Builtin>(Index), evaluator, arguments);
}

template <std::size_t... Index>
constexpr auto confine(std::index_sequence<Index...> /*indices*/) {
  return std::array<LibraryEntry, sizeof...(Index)>{&confined<Index>...};
}

}  // namespace

const World& scratch_world() {
  static const Scratch scratch;
  return scratch.world;
}

std::span<const LibraryEntry> confined_library() {
  static constexpr auto kConfined = confine(std::make_index_sequence<kMostBuiltins>());
  calls_left = kMostCalls;
  return std::span(kConfined).first(library_entries().size());
}

void ration(Arena& arena) {
  try {
    arena.keep(0, Arena::kLimit - kMostBytes);
  } catch (const EvaluationError&) {
    return;  // it holds more than that already
  }
}

}  // namespace tspec::fuzz
