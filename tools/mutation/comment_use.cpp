#include "tools/mutation/comment_use.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "tools/mutation/probes.hpp"

namespace tspec::mutation {
namespace {

namespace fs = std::filesystem;

using Texts = std::map<std::size_t, std::string>;  // by source

// Nothing for a language whose probes do not count.
std::optional<std::string> with_counters(const Source& source, std::size_t index,
                                         const std::string& text, const std::string& folder) {
  using enum Language;
  if (!Probes::can_name(folder)) return std::nullopt;
  switch (source.language) {
    case Shell: return with_counted_starts(text, folder + "/starts");
    case Python:
    case JavaScript:
    case TypeScript:
    case Tsx:
      return Probes(SourceFile(source.path(), text), source.language, source.mutants, folder, index)
          .instrumented_text();
    default: return std::nullopt;
  }
}

}  // namespace

CommentUse observe_comment_use(const JobRequest& request, const Setup& setup,
                               MutantRunner& runner) {
  const auto fails_with = [&](const Texts& texts) {
    return runner.install_all({texts.begin(), texts.end()}, request.builds_afresh) ||
           runner.test(request.candidates);
  };
  const std::string folder = runner.probe_folder() + "/comments";
  fs::remove_all(folder);
  Texts garbled;
  Texts counting;
  for (const std::size_t index : request.sources) {
    const Source& source = setup.sources[index];
    const std::string text =
        with_masked_comments(source.file->text(), source.language, request.masked_comments);
    garbled[index] = with_garbled_comments(text, source.language);
    if (!request.opened_sources.contains(index)) continue;
    const std::string own = fmt::format("{}/{}", folder, index);
    fs::create_directories(own);
    auto instrumented = with_counters(source, index, text, own);
    if (!instrumented) return {.is_evident = true};
    counting[index] = std::move(*instrumented);
  }
  CommentUse use{fails_with(garbled) || (!counting.empty() && fails_with(counting))};
  if (counting.empty()) return use;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      use.runs[entry.path().lexically_relative(folder)] = entry.file_size();
  }
  return use;
}

}  // namespace tspec::mutation
