// Finds the runtime that a sanitized library needs. gcc names it in the library, and clang leaves
// it to the program.
#include "runtime/feedback/native_host.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "base/variables.hpp"
#include "runtime/process/helper.hpp"

namespace tspec::feedback {
namespace {

constexpr std::size_t kLargestLibrary = std::size_t{1} << 30;

bool has_asan(std::string_view bytes) { return contains(bytes, "__asan_init"); }
bool has_ubsan(std::string_view bytes) { return contains(bytes, "__ubsan_handle_"); }

// The letters from where `start` first stands up to one of `ends`; empty if it is not there.
std::string word_from(std::string_view bytes, std::string_view start, std::string_view ends) {
  const std::size_t at = std::min(bytes.find(start), bytes.size());
  return std::string(bytes.substr(at, bytes.find_first_of(ends, at) - at));
}

std::string clangs_runtime(std::string_view bytes, std::string_view sanitizer) {
  constexpr std::string_view kMark = "clang version ";
  utsname host{};
  uname(&host);
  const std::string file = fmt::format("libclang_rt.{}-{}.so", sanitizer, host.machine);
  const std::string mark = word_from(bytes, kMark, ".");
  for (const std::string& compiler :
       {"clang-" + mark.substr(std::min(mark.size(), kMark.size())), std::string("clang")}) {
    try {
      const std::string path(
          trim(ask_helper({compiler, "-print-file-name=" + file}, "/", std::chrono::seconds(20))));
      if (path.starts_with('/') && std::filesystem::exists(path)) return path;
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  throw std::runtime_error(fmt::format("it needs {}, which no clang on PATH has", file));
}

std::string runtime_of(const std::string& library) {
  const std::string bytes = read_or_empty(library, kLargestLibrary);
  if (has_asan(bytes)) {
    const std::string named = word_from(bytes, "libasan.so.", {"\0", 1});
    return named.empty() ? clangs_runtime(bytes, "asan") : named;
  }
  const bool lacks_runtime = has_ubsan(bytes) && !contains(bytes, "libubsan.so.");
  return lacks_runtime ? clangs_runtime(bytes, "ubsan_standalone") : "";
}

}  // namespace

bool is_sanitized(const std::string& library) {
  const std::string bytes = read_or_empty(library, kLargestLibrary);
  return has_asan(bytes) || has_ubsan(bytes);
}

void prepare_for_sanitizers(const std::string& library, std::vector<std::string>& variables) {
  // A host starts anew after each crash.
  static std::map<std::pair<std::string, std::optional<std::chrono::system_clock::time_point>>,
                  std::string>
      known;
  const std::pair key(library, time_of_last_change(library));
  if (!known.contains(key)) known[key] = runtime_of(library);
  const auto append = [&](const char* name, const std::string& value) {
    const auto earlier = find_variable(variables, name);
    set_variable(variables, name, earlier ? *earlier + ":" + value : value);
  };
  if (!known[key].empty()) append("LD_PRELOAD", known[key]);
  append("UBSAN_OPTIONS", "halt_on_error=1");
}

}  // namespace tspec::feedback
